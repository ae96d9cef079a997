#pragma once

#include <array>

#include "../native/whole_boundary.h"
#include "input.h"

// The TypeScript checks that n is odd and of full length. These also try a g and ciphertexts
// outside (0, n^2), which it refuses.
namespace cipherloom::native {

constexpr size_t kPaillierBits = 1024;

inline Bytes paillier_factor(uint8_t seed) {
  Bytes factor(paillier::factor_bytes(kPaillierBits));
  paillier_random_factor(factor.data(), kPaillierBits, Bytes(kSeedBytes, seed).data());
  return factor;
}

inline void load_paillier(Input& input) {
  constexpr size_t kBytes = kPaillierBits / 8;
  static const std::array<Bytes, 2> factors{paillier_factor(1), paillier_factor(2)};
  const size_t use = input.between(0, 5);
  const bool has_secret = use == 0;
  const Bytes p = has_secret ? input.damage(factors[0]) : factors[0];
  const Bytes q = has_secret ? input.damage(factors[1]) : factors[1];
  Bytes n(2 * p.size());
  paillier_modulus(n.data(), kPaillierBits, p.data(), q.data());
  if (n[kBytes] != 0 || n[kBytes + 1] != 0) return;
  n = Bytes(n.data(), n.data() + kBytes);
  if (!has_secret) n = input.damage(n);
  if (n[0] % 2 == 0 || n.back() < 0x80) return;
  Bytes g(2 * kBytes);
  std::ranges::copy(n, g.begin());
  for (size_t i = 0; ++g[i] == 0; ++i) continue;
  const Bytes x = input.damage(g);
  const bool is_simple = !input.flag();
  if (!is_simple) g = input.damage(g);
  const auto key = own<paillier::PublicKey>(
      paillier_public_create(kPaillierBits, n.data(), is_simple ? nullptr : g.data()));

  Bytes out = x;
  Bytes plaintext(kBytes);
  plaintext[0] = 1;
  if (has_secret) {
    const auto secret = own<paillier::SecretKey>(
        paillier_secret_create(kPaillierBits, p.data(), q.data(), g.data()));
    paillier_decrypt(plaintext.data(), secret.get(), x.data());
  } else if (use == 1) {
    paillier_encrypt(out.data(), key.get(), plaintext.data(), fixed_seed().data());
  } else if (use == 2) {
    if (!paillier_negate(out.data(), key.get())) return;
    paillier_add(out.data(), key.get(), x.data());
    plaintext.resize(out.size());
    check(out == plaintext, "a ciphertext times its inverse");
  } else if (use == 3) {
    paillier_multiply(out.data(), key.get(), input.damage(Bytes(8)).data(), 8);
  } else if (use == 4) {
    paillier_add(out.data(), key.get(), input.damage(x).data());
  } else {
    Bytes query;
    for (size_t j = 0; j < paillier::kHashBits; ++j) query.insert(query.end(), x.begin(), x.end());
    const uint64_t hash = input.word(8) >> (64 - paillier::kHashBits);
    const int32_t weight = input.flag() ? -3 : 5;
    paillier_match(out.data(), key.get(), input.damage(query).data(), plaintext.data(), &hash,
                   &weight, 1);
  }
}

}  // namespace cipherloom::native

#pragma once

#include <array>
#include <vector>

#include "../native/mechanisms.h"
#include "secrets.h"

// Plain LWE, key agreement and Paillier.
namespace cipherloom::native {

inline void watch_lwe(double q) {
  constexpr size_t kDimension = 9;
  const std::array<double, 5> lattice{kDimension, q, 2, 0.6, 0.1};
  const double* fields = lattice.data();
  const Bytes mask_seed(kSeedBytes);
  const auto key = own<lwe::SmallVector>(lwe_secret_create(fields, 1, secret_seed().data()));
  Bytes bytes(8 * (kDimension + 1));
  lwe_public_generate(bytes.data(), fields, key.get(), mask_seed.data(), secret_seed().data());
  publish(bytes, "LWE public key");
  const auto public_key =
      own<lwe::Matrix>(lwe_public_create(fields, 1, mask_seed.data(), bytes.data()));
  const Bytes bit = secret(Bytes{1});
  const size_t length =
      lp_encrypt(bytes.data(), fields, public_key.get(), bit.data(), 1, secret_seed().data());
  publish(bytes, "LWE encryption");
  std::vector<double> out(2);
  lwe_decrypt(out.data(), key.get(), std::floor(q / 2), 1, fields, bytes.data(), length, 1,
              lwe::Method::kExact, 0);
  expect_secret(out, "LWE decryption");

  Bytes matrix(52 * (kDimension + 1) * bytes.size());
  gsw_encrypt_with_secret(matrix.data(), fields, key.get(), bit[0], mask_seed.data(),
                          secret_seed().data());
  publish(matrix, "GSW secret-key encryption");
  gsw_encrypt_with_public(matrix.data(), fields, public_key.get(), bit[0], secret_seed().data());
  expect_secret(matrix, "GSW public-key encryption");
}

inline void watch_kem(Mechanism kem) {
  const auto [public_key, secret_key] = kem.generate(secret_seed(Mechanism::kRandomBytes));
  publish(public_key, "KEM public key");
  auto [ciphertext, shared] = kem.encapsulate(public_key, secret_seed(Mechanism::kRandomBytes));
  publish(ciphertext, "KEM ciphertext");
  expect_secret(shared, "encapsulation");
  expect_secret(kem.decapsulate(ciphertext, secret_key), "decapsulation");
  ciphertext[0] ^= 1;
  expect_secret(kem.decapsulate(ciphertext, secret_key), "rejection");
}

inline void watch_exchange(KeyExchange exchange) {
  const Bytes seed = secret_seed();
  const Bytes offer = exchange.offer(seed);
  publish(offer, "offer");
  const auto [answer, key] = exchange.answer(offer, secret_seed());
  publish(answer, "answer");
  Bytes derived(48);
  exchange_derive(derived.data(), exchange.finish(answer, seed).data(), offer.data(), offer.size());
  expect_secret(derived, "exchanged key");
}

inline void watch_paillier() {
  constexpr size_t kBits = 1024;
  std::array<Bytes, 2> factors;
  for (Bytes& factor : factors) {
    factor.resize(paillier::factor_bytes(kBits));
    paillier_random_factor(factor.data(), kBits, secret_seed().data());
    expect_secret(factor, "prime");
  }
  const auto& [p, q] = factors;
  Bytes n(kBits / 4);
  paillier_modulus(n.data(), kBits, p.data(), q.data());
  publish(n, "Paillier modulus");
  Bytes g = n;
  for (size_t i = 0; ++g[i] == 0; ++i) continue;
  const auto key =
      own<paillier::SecretKey>(paillier_secret_create(kBits, p.data(), q.data(), g.data()));
  // A g that is given takes an exponentiation by the plaintext.
  for (const uint8_t* base : std::array<const uint8_t*, 2>{nullptr, g.data()}) {
    const auto public_key = own<paillier::PublicKey>(paillier_public_create(kBits, n.data(), base));
    Bytes plaintext = secret(Bytes(kBits / 8, 1));
    Bytes x(kBits / 4);
    paillier_encrypt(x.data(), public_key.get(), plaintext.data(), secret_seed().data());
    paillier_multiply(x.data(), public_key.get(), secret_seed(8).data(), 8);
    paillier_add(x.data(), public_key.get(), x.data());
    paillier_negate(x.data(), public_key.get());
    paillier_rerandomize(x.data(), public_key.get(), secret_seed().data());
    publish(x, "Paillier ciphertext");
    paillier_decrypt(plaintext.data(), key.get(), x.data());
    expect_secret(plaintext, "Paillier decryption");
  }
}

}  // namespace cipherloom::native

#pragma once

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scheme.h"

namespace cipherloom::native {

inline void check_arithmetic(Scheme& bfv, size_t level) {
  const RingHandle ring = bfv.ring.get();
  const Slots u = bfv.random_slots();
  const Slots v = bfv.random_slots();
  const auto expect = [&](const uint32_t* x, const char* what, auto formula) {
    check(bfv.decrypt(x, level) == bfv.slots(formula), what);
  };
  const auto product = [&](size_t i) { return int64_t{u[i]} * v[i]; };

  Words x = bfv.encrypt(u, level, bfv.seed());
  Words y = bfv.blank(level);
  bfv_encrypt_public(y.data(), ring, level, bfv.space.get(), bfv.encode(v).data(),
                     bfv.public_key.data(), bfv.seed().data());
  expect(x.data(), "secret-key encryption", [&](size_t i) { return u[i]; });
  expect(y.data(), "public-key encryption", [&](size_t i) { return v[i]; });
  const double fresh = bfv_measure_noise(ring, level, bfv.space.get(), x.data(), bfv.secret.get());

  Words z = bfv.blank(level);
  ciphertext_scale(z.data(), ring, level, x.data(), -3);
  ciphertext_add(z.data(), ring, level, y.data(), true);
  ciphertext_add(z.data(), ring, level, x.data(), false);
  bfv_add_plain(z.data(), ring, level, bfv.space.get(), bfv.encode(u).data());
  expect(z.data(), "linear operations", [&](size_t i) { return -u[i] - v[i]; });
  ciphertext_multiply_plain(z.data(), ring, level, x.data(), bfv.encode(v).data(), 1);
  expect(z.data(), "plaintext product", product);
  bfv_multiply(z.data(), ring, level, bfv.space.get(), bfv.auxiliary.get(), x.data(), y.data(),
               bfv.key_handles[0]);
  expect(z.data(), "product", product);
  const double grown = bfv_measure_noise(ring, level, bfv.space.get(), z.data(), bfv.secret.get());
  check(0 < fresh && fresh < grown, "measured noise");

  const auto embedding = own<Embedding>(embedding_create(bfv.n));
  const double norm = ciphertext_measure_norm(ring, embedding.get(), level, z.data());
  check(1 < norm && norm < static_cast<double>(bfv.n) / 2, "ciphertext norm");

  Words rotated(2 * z.size());
  ciphertext_rotate(rotated.data(), ring, level, z.data(), &bfv.key_handles[1], 2);
  for (size_t k = 0; k < 2; ++k) {
    expect(&rotated[k * z.size()], "rotation",
           [&](size_t i) { return product(bfv.cycled(i, k + 1)); });
  }

  for (size_t lower = 1; lower < level; ++lower) {
    Words switched = bfv.blank(lower);
    ciphertext_switch_modulus(switched.data(), ring, level, z.data(), lower);
    check(bfv.decrypt(switched.data(), lower) == bfv.slots(product), "modulus switch");
  }
}

inline void check_serialization(Scheme& bfv, size_t level) {
  const RingHandle ring = bfv.ring.get();
  const Bytes mask_seed = bfv.seed();
  const Words x = bfv.encrypt(bfv.random_slots(), level, mask_seed);
  for (const bool seeded : {false, true}) {
    Bytes bytes(ciphertext_bytes(ring->value, level, seeded));
    ciphertext_pack(bytes.data(), ring, level, x.data(), seeded ? mask_seed.data() : nullptr);
    Words restored = bfv.blank(level);
    check(ciphertext_unpack(restored.data(), ring, level, bytes.data(), seeded), "unpacking");
    check(restored == x, "unpacked residues");
    std::ranges::fill(bytes, 0xFF);
    check(!ciphertext_unpack(restored.data(), ring, level, bytes.data(), seeded), "bad residues");
  }
}

// Plaintexts of two limbs take other code. The square of 3 * 2^15 + i needs both.
inline void check_wide_plaintexts(Scheme& bfv) {
  constexpr double kWidePrime = 0x3p36 + 1;
  const auto space = own<bfv::PlainSpace>(bfv_space_create(kWidePrime, bfv.n, true));
  Slots limbs(2 * bfv.n);
  std::iota(limbs.data(), limbs.data() + bfv.n, 3 << 15);
  const Slots values = limbs;
  bfv_encode(limbs.data(), space.get());
  Words x = bfv.blank(bfv.top);
  Words square = bfv.blank(bfv.top);
  bfv_encrypt_secret(x.data(), bfv.ring.get(), bfv.top, space.get(), limbs.data(), bfv.secret.get(),
                     bfv.seed().data(), bfv.seed().data());
  ciphertext_multiply_plain(square.data(), bfv.ring.get(), bfv.top, x.data(), limbs.data(), 2);
  check(bfv_decrypt(limbs.data(), bfv.ring.get(), bfv.top, space.get(), square.data(),
                    bfv.secret.get()),
        "wide noise");
  for (size_t i = 0; i < bfv.n; ++i) {
    check(limbs[i] + (int64_t{limbs[bfv.n + i]} << kLimbBits) == int64_t{values[i]} * values[i],
          "wide product");
  }
}

inline void check_malformed_key(Scheme& bfv) {
  Bytes bytes = bfv.key_bytes(3);
  std::fill(bytes.end() - 4, bytes.end(), 0xFF);
  check(switching_key_create(bfv.ring.get(), 3, bytes.data(), true) == nullptr, "malformed key");
}

inline void check_utilities(size_t degree) {
  constexpr std::array<uint8_t, 9> kDigits{'1', '2', '3', '4', '5', '6', '7', '8', '9'};
  auto* bytes = static_cast<uint8_t*>(memory_allocate(kDigits.size() + 1));
  std::ranges::copy(kDigits, bytes + 1);  // At an odd address.
  for (const bool secret : {false, true}) {
    check(checksum(0, bytes + 1, kDigits.size(), secret) == 0xCBF43926, "checksum");
  }
  memory_free(bytes, kDigits.size() + 1);

  // Every value of 3 + 4x^(n/2) is 3 + 4i or its conjugate.
  Slots coefficients(degree);
  coefficients[0] = 3;
  coefficients[degree / 2] = 4;
  const auto embedding = own<Embedding>(embedding_create(degree));
  check(std::fabs(embedding_norm(embedding.get(), coefficients.data(), 1) - 5) < 1e-9, "norm");
  const Bytes seed(32);
  check(secret_is_within(embedding.get(), seed.data(), static_cast<double>(degree)) &&
            !secret_is_within(embedding.get(), seed.data(), 1),
        "secret norm");
}

}  // namespace cipherloom::native

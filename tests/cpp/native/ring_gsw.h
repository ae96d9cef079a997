#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "scheme.h"

namespace cipherloom::native {

// Ring-GSW at degree 32, with a 53-bit Q and a special prime for key switching.
struct RingGsw {
  static constexpr size_t kDegree = 32;
  static constexpr size_t kRowWords = 2 * gsw::kLevel * kDegree;
  static constexpr gsw::Gadget kVector{.base_bits = 0, .digits = 1, .skipped_bits = 44};
  using Limbs = std::array<int32_t, 2 * kDegree>;

  RingGsw(gsw::Gadget gadget, std::vector<double> noise) : gadget(gadget), noise(std::move(noise)) {
    const std::array<uint32_t, 3> primes{94904321, 94887937, find_primes(1, kDegree)[0]};
    ring = own<Ring>(ring_create(kDegree, primes.data(), primes.size(), gsw::kLevel, 1, 1));
    secret =
        own<SecretKey>(ring_gsw_secret_create(ring.get(), this->noise.data(), seeds(1).data()));
  }

  Bytes seeds(size_t count) {
    Bytes bytes(count * kSeedBytes);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
    return bytes;
  }

  Words encrypt(const gsw::Gadget& layout, size_t rows, const Limbs& message) {
    Words out(rows * kRowWords);
    ring_gsw_encrypt_secret(out.data(), ring.get(), &layout, rows, message.data(), noise.data(),
                            secret.get(), seeds(rows).data(), seeds(1).data());
    return out;
  }

  void expect(const gsw::Gadget& layout, const Words& x, const Limbs& message,
              const char* what) const {
    std::vector<double> out(kDegree + 2);
    ring_gsw_decrypt(out.data(), ring.get(), &layout, x.data(), secret.get());
    check(std::equal(out.begin(), out.begin() + kDegree, message.begin()), what);
  }

  // Selects between two fresh vectors.
  void expect_selection(const uint32_t* matrix, bool bit, const char* what) {
    const std::array<Limbs, 2> choices{{{3, -4}, {-5, 6, 7}}};
    Words out(kRowWords);
    ring_gsw_select(out.data(), ring.get(), &gadget, matrix, encrypt(kVector, 1, choices[0]).data(),
                    encrypt(kVector, 1, choices[1]).data());
    expect(kVector, out, choices[bit ? 1 : 0], what);
  }

  gsw::Gadget gadget;
  std::vector<double> noise;
  std::mt19937 random;
  Owned<Ring> ring;
  Owned<SecretKey> secret;
};

inline void check_ring_gsw(unsigned base_bits) {
  const gsw::Gadget gadget{base_bits, (53 + base_bits - 1) / base_bits, 0};
  const size_t rows = 2 * size_t{gadget.digits};
  for (const std::vector<double>& noise : {std::vector{0.0}, std::vector{3.0, 0.6, 0.2, 0.01}}) {
    RingGsw scheme(gadget, noise);
    const RingHandle ring = scheme.ring.get();
    const RingGsw::Limbs factor{2, -3};
    Words matrix(rows * RingGsw::kRowWords);
    ring_gsw_encrypt_public(matrix.data(), ring, &gadget, rows, factor.data(), noise.data(),
                            scheme.encrypt(RingGsw::kVector, 1, {}).data(), scheme.seeds(1).data());
    Words x = scheme.encrypt(gadget, rows, {5, 1});
    for (size_t row = 0; row < rows; ++row) {
      uint32_t* words = &x[row * RingGsw::kRowWords];
      ring_gsw_external_product(words, ring, &gadget, words, matrix.data());
    }
    scheme.expect(gadget, x, {10, -13, -3}, "ring-GSW product");
    ring_gsw_add_message(x.data(), ring, &gadget, rows, RingGsw::Limbs{-9, 13, 3}.data());
    scheme.expect_selection(x.data(), true, "selection by a computed bit");

    constexpr size_t kEntries = 9;  // One more than a lazy sum takes.
    Words entries;
    std::vector<int16_t> weights(kEntries * RingGsw::kDegree);
    for (size_t k = 0; k < kEntries; ++k) {
      const Words entry = scheme.encrypt(RingGsw::kVector, 1, {1});
      entries.insert(entries.end(), entry.begin(), entry.end());
      weights[k * RingGsw::kDegree + 1] = static_cast<int16_t>(-static_cast<int>(k));
    }
    Words sum(RingGsw::kRowWords);
    ring_gsw_weigh(sum.data(), ring, entries.data(), weights.data(), kEntries);
    scheme.expect(RingGsw::kVector, sum, {0, -36}, "weighted sum");
  }
}

// Expands one ciphertext into the matrices of this many bits, which are 1, 0, 1 and so on.
inline void check_query_expansion(size_t bits) {
  constexpr gsw::Gadget kGadget{.base_bits = 7, .digits = 6, .skipped_bits = 11};
  constexpr size_t kDegree = RingGsw::kDegree;
  RingGsw scheme(kGadget, {0.0});
  const RingHandle ring = scheme.ring.get();
  const auto make_key = [&](uint32_t element) {
    Bytes bytes(kSeedBytes +
                ring->value.digit_count(gsw::kLevel) * packed_bytes(ring->value.all_primes()));
    switching_key_generate(bytes.data(), ring, scheme.secret.get(), element, scheme.seeds(1).data(),
                           scheme.seeds(1).data());
    return own<SwitchingKey>(switching_key_create(ring, element, bytes.data(), true));
  };
  const size_t count = bits * kGadget.digits;
  std::vector<Owned<SwitchingKey>> keys;
  std::vector<const Handle<SwitchingKey>*> handles;
  for (size_t stride = 1; stride < count; stride *= 2) {
    handles.push_back(
        keys.emplace_back(make_key(static_cast<uint32_t>(kDegree / stride + 1))).get());
  }

  RingGsw::Limbs limbs{};
  for (size_t at = 0; at < count; ++at) {
    if (at / kGadget.digits % 2 == 1) continue;
    const int64_t place = kGadget.place_value(static_cast<unsigned>(at % kGadget.digits));
    limbs[at] = static_cast<int32_t>(place % (1 << kLimbBits));
    limbs[kDegree + at] = static_cast<int32_t>(place >> kLimbBits);
  }
  Words query(RingGsw::kRowWords);
  rlwe_encrypt_secret(query.data(), ring, ring->value.top_level(), limbs.data(), 2,
                      scheme.secret.get(), scheme.seeds(1).data(), scheme.seeds(1).data());
  Words expanded(count * RingGsw::kRowWords);
  query_expand(expanded.data(), ring, query.data(), count, handles.data(), handles.size());

  const auto relinearization = make_key(kRelinearization);
  const size_t half = kGadget.digits * RingGsw::kRowWords;
  for (size_t bit = 0; bit < bits; ++bit) {
    Words matrix(2 * half);
    std::copy_n(&expanded[bit * half], half, matrix.begin());
    query_complete_matrix(matrix.data(), ring, kGadget.digits, relinearization.get());
    scheme.expect_selection(matrix.data(), bit % 2 == 0, "selection by an expanded bit");
  }
}

}  // namespace cipherloom::native

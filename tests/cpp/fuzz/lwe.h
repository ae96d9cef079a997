#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "../native/whole_boundary.h"
#include "input.h"

// Plain LWE from outside: public keys, samples in each code, and GSW matrices.
namespace cipherloom::native {

struct LweSetting {
  LweSetting(Input& input, size_t most_n, size_t most_columns)
      : n(input.between(1, most_n)),
        columns(input.between(1, most_columns)),
        bits(input.between<unsigned>(4, 52)),
        q((uint64_t{1} << bits) - input.between<uint64_t>(0, (uint64_t{1} << (bits - 1)) - 1)),
        fields{static_cast<double>(n), static_cast<double>(q), 2, 0.6, 0.1},
        secret(
            own<lwe::SmallVector>(lwe_secret_create(fields.data(), columns, fixed_seed().data()))) {
  }

  [[nodiscard]] size_t packed(size_t residues) const { return (residues * bits + 7) / 8; }

  // The core gets the room that the TypeScript gives it.
  template <typename Write>
  [[nodiscard]] Bytes compute(Write write) const {
    Bytes out(8 * (n + columns));
    const size_t length = write(out.data());
    return {out.data(), out.data() + length};
  }

  void decrypt(const Bytes& sample, size_t count, lwe::Method method, unsigned dropped) const {
    const uint64_t step = q / 2;
    std::vector<double> out(2 * count);
    lwe_decrypt(out.data(), secret.get(), static_cast<double>(step), 1, fields.data(),
                sample.data(), sample.size(), count, method, dropped);
    for (size_t i = 0; i < count; ++i) check(out[i] == 0 || out[i] == 1, "a decrypted bit");
  }

  size_t n;
  size_t columns;
  unsigned bits;
  uint64_t q;
  std::array<double, 5> fields;
  Owned<lwe::SmallVector> secret;
};

inline void load_lwe_sample(Input& input) {
  const LweSetting setting(input, 24, 9);
  const double* fields = setting.fields.data();
  const uint8_t* seed = fixed_seed().data();
  Bytes key_bytes(setting.columns * setting.packed(setting.n));
  lwe_public_generate(key_bytes.data(), fields, setting.secret.get(), seed, seed);
  const auto key = own<lwe::Matrix>(
      lwe_public_create(fields, setting.columns, seed, input.damage(key_bytes).data()));
  const size_t count = input.between(1, setting.columns);
  const Bytes exact = input.damage(setting.compute([&](uint8_t* out) {
    return lp_encrypt(out, fields, key.get(), Bytes(count, 1).data(), count, seed);
  }));
  setting.decrypt(exact, count, lwe::Method::kExact, 0);

  const lwe::Method method = input.flag() ? lwe::Method::kRound : lwe::Method::kDrum;
  const auto dropped = input.between<unsigned>(1, setting.bits - 2);
  lwe_compression_norm(fields, exact.data(), method, dropped);
  const Bytes valid = setting.compute([&](uint8_t* out) {
    return lwe_compress(out, fields, exact.data(), count, method, dropped);
  });
  const auto length_of = [&](const Bytes& bytes) {
    return lwe_sample_bytes(fields, bytes.data(), bytes.size(), count, method, dropped);
  };
  check(length_of(valid) == valid.size(), "a compressed sample's length");
  Bytes coded = input.damage(valid);
  // A damaged Huffman code has another length, which the sender could have matched.
  coded.resize(input.flag() ? input.between(0, exact.size())
                            : std::min(length_of(coded), exact.size()));
  coded.shrink_to_fit();
  if (length_of(coded) == coded.size()) setting.decrypt(coded, count, method, dropped);
}

inline void load_lwe_matrix(Input& input) {
  const LweSetting setting(input, 4, 1);
  const double* fields = setting.fields.data();
  const uint8_t* mask_seed = input.flag() ? nullptr : fixed_seed().data();
  const size_t row_bytes = setting.packed(mask_seed == nullptr ? setting.n + 1 : 1);
  Bytes matrix((setting.n + 1) * setting.bits * row_bytes);
  if (mask_seed != nullptr) {
    gsw_encrypt_with_secret(matrix.data(), fields, setting.secret.get(), 1, mask_seed, mask_seed);
  }
  matrix = input.damage(matrix);
  const auto times = [&](const uint8_t* row) {
    return setting.compute([&](uint8_t* out) {
      return gsw_product(out, fields, row, std::ldexp(1, static_cast<int>(setting.bits) - 2),
                         mask_seed, matrix.data());
    });
  };
  const Bytes row = input.damage(times(nullptr));
  const Bytes product = times(row.data());
  setting.decrypt(setting.compute([&](uint8_t* out) {
    return lwe_add(out, fields, row.data(), product.data());
  }),
                  1, lwe::Method::kExact, 0);
}

}  // namespace cipherloom::native

#include "schemes/kem/frodo_matrix.h"

#include <array>
#include <cstring>
#include <vector>

#include "random/public_aes.h"
#include "random/shake.h"
#include "schemes/kem/frodo_kernels.h"

namespace cipherloom::frodo {
namespace {

// Row i is SHAKE128(i || seed), with i in 16 bits.
void expand_with_shake(uint16_t* strip, const PublicMatrix& a, size_t first_row) {
  const auto input_of = [&a](size_t row) {
    std::array<uint8_t, 2 + kMatrixSeedBytes> input{static_cast<uint8_t>(row),
                                                    static_cast<uint8_t>(row >> 8)};
    std::memcpy(&input[2], a.seed, kMatrixSeedBytes);
    return input;
  };
  for (size_t i = 0; i < kSide; i += 2) {
    shake128_pair(strip + i * a.n, strip + (i + 1) * a.n, 2 * a.n, input_of(first_row + i),
                  input_of(first_row + i + 1));
  }
}

// Eight entries from (i, j) on are the encryption of i || j || zeros, with the seed as the key.
void expand_with_aes(uint16_t* strip, const PublicMatrix& a, size_t first_row) {
  const PublicAes aes(a.seed);
  for (size_t i = 0; i < kSide; ++i) {
    for (size_t j = 0; j < a.n; j += 8) {
      const auto position = static_cast<uint32_t>((first_row + i) | (j << 16));
      const PublicAes::Block block = aes.encrypt_variable_time({position, 0, 0, 0});
      std::memcpy(strip + i * a.n + j, block.data(), sizeof block);
    }
  }
}

template <typename Use>
void for_each_strip(const PublicMatrix& a, Use use) {
  std::vector<uint16_t> strip(kSide * a.n);
  const auto expand = a.expansion == Expansion::kAes ? expand_with_aes : expand_with_shake;
  for (size_t first_row = 0; first_row < a.n; first_row += kSide) {
    expand(strip.data(), a, first_row);
    use(strip.data(), first_row);
  }
}

}  // namespace

void PublicMatrix::add_right_product(uint16_t* out, const uint16_t* transposed_secret) const {
  for_each_strip(*this, [&](const uint16_t* strip, size_t first_row) {
    add_inner_products(out + first_row * kSide, strip, transposed_secret, n);
  });
}

void PublicMatrix::add_left_product(uint16_t* out, const uint16_t* secret) const {
  for_each_strip(*this, [&](const uint16_t* strip, size_t first_row) {
    add_combinations(out, secret + first_row, strip, n);
  });
}

}  // namespace cipherloom::frodo

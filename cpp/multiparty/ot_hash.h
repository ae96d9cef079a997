#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "random/chacha_rounds.h"

// Four transfers at once. The compiler maps this type to SIMD or to plain words.
namespace cipherloom::ot {

using Lanes = uint32_t __attribute__((vector_size(16)));
// 128 bits in each lane.
using Block = std::array<Lanes, 4>;

inline Lanes broadcast(uint32_t word) { return Lanes{word, word, word, word}; }

// Transposes a 32 x 32 matrix of bits in each lane.
inline void transpose_bits(Lanes* rows) {
  uint32_t mask = 0xffff;
#pragma clang loop unroll(full)
  for (unsigned width = 16; width != 0; width /= 2) {
    for (unsigned k = 0; k < 32; k = (k + width + 1) & ~width) {
      const Lanes swapped = ((rows[k] >> width) ^ rows[k + width]) & mask;
      rows[k] ^= swapped << width;
      rows[k + width] ^= swapped;
    }
    mask ^= mask << (width / 2);
  }
}

template <unsigned kBits>
Lanes rotated(Lanes x) {
  if constexpr (kBits == 16) {
    using Halves = uint16_t __attribute__((vector_size(16)));
    const auto halves = reinterpret_cast<Halves>(x);
    return reinterpret_cast<Lanes>(__builtin_shufflevector(halves, halves, 1, 0, 3, 2, 5, 4, 7, 6));
  } else {
    return (x << kBits) | (x >> (32 - kBits));
  }
}

// The first 128 bits of the ChaCha20 block whose key is the row and the salt, and whose counter is
// the transfer's number. It hides that two rows differ by delta.
[[gnu::always_inline]] inline Block hash_rows(const Block& rows,
                                              const std::array<uint32_t, 4>& salt, Lanes place,
                                              uint32_t chunk) {
  constexpr std::array<uint32_t, 4> kConstants{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  std::array<Lanes, 16> x{};
  for (size_t i = 0; i < 4; ++i) {
    x[i] = broadcast(kConstants[i]);
    x[4 + i] = rows[i];
    x[8 + i] = broadcast(salt[i]);
  }
  x[12] = place;
  x[13] = broadcast(chunk);
  chacha_rounds(x, [](Lanes& a, Lanes& b, Lanes& c, Lanes& d) {
    d = rotated<16>(d ^ (a += b));
    b = rotated<12>(b ^ (c += d));
    d = rotated<8>(d ^ (a += b));
    b = rotated<7>(b ^ (c += d));
  });
  return {x[0] + kConstants[0], x[1] + kConstants[1], x[2] + kConstants[2], x[3] + kConstants[3]};
}

}  // namespace cipherloom::ot

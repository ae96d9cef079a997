#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "random/keccak.h"

// Keccak's rounds over any kind of lane: a 64-bit word or a vector of them.
namespace cipherloom::keccak {

constexpr size_t kRounds = 24;

// FIPS 202, algorithms 5 and 6.
constexpr auto kRoundConstants = [] {
  std::array<uint64_t, kRounds> constants{};
  unsigned shift_register = 1;
  for (uint64_t& constant : constants) {
    for (unsigned j = 0; j < 7; ++j) {
      constant |= uint64_t{shift_register & 1} << ((1U << j) - 1);
      shift_register = (shift_register << 1) ^ ((shift_register >> 7) * 0x171);
    }
  }
  return constants;
}();

// FIPS 202, algorithm 2.
constexpr auto kRotations = [] {
  std::array<unsigned, kKeccakLanes> rotations{};
  for (unsigned t = 0, x = 1, y = 0; t < 24; ++t) {
    rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
    const unsigned next_y = (2 * x + 3 * y) % 5;
    x = y;
    y = next_y;
  }
  return rotations;
}();

template <typename Lane>
[[gnu::always_inline]] inline Lane rotate_left(Lane x, unsigned bits) {
  return bits == 0 ? x : (x << bits) | (x >> (64 - bits));
}

// `parity` holds the sums of the columns of `in` before, and those of `out` after.
template <typename Lane>
[[gnu::always_inline]] inline void round(Lane* out, const Lane* in, std::array<Lane, 5>& parity,
                                         uint64_t constant) {
  std::array<Lane, 5> theta{};
#pragma clang loop unroll(full)
  for (size_t x = 0; x < 5; ++x)
    theta[x] = parity[(x + 4) % 5] ^ rotate_left(parity[(x + 1) % 5], 1);
  parity = {};
#pragma clang loop unroll(full)
  for (size_t y = 0; y < 5; ++y) {
    std::array<Lane, 5> row{};
#pragma clang loop unroll(full)
    for (size_t x = 0; x < 5; ++x) {
      const size_t source = (x + 3 * y) % 5 + 5 * x;
      row[x] = rotate_left(in[source] ^ theta[source % 5], kRotations[source]);
    }
#pragma clang loop unroll(full)
    for (size_t x = 0; x < 5; ++x) {
      Lane lane = row[x] ^ (row[(x + 2) % 5] & ~row[(x + 1) % 5]);
      if (x + y == 0) lane ^= constant;
      out[x + 5 * y] = lane;
      parity[x] ^= lane;
    }
  }
  // Twenty-five lanes don't fit the registers, and engines spill them worse than this stores them.
  asm volatile("" : : "r"(out) : "memory");
}

template <typename Lane>
[[gnu::always_inline]] inline void permute(Lane* state, Lane* scratch) {
  std::array<Lane, 5> parity{};
#pragma clang loop unroll(full)
  for (size_t i = 0; i < kKeccakLanes; ++i) parity[i % 5] ^= state[i];
#pragma clang loop unroll(disable)
  for (size_t i = 0; i < kRounds; i += 2) {
    round(scratch, state, parity, kRoundConstants[i]);
    round(state, scratch, parity, kRoundConstants[i + 1]);
  }
}

}  // namespace cipherloom::keccak

#pragma once

#include <bit>
#include <cstdint>

#include "math/modulus.h"

// Constant-time arithmetic on single words. lanes.h has the same operations on four at once.
namespace cipherloom::words {

// All ones if x is negative. The barrier keeps the compiler from making a branch of it.
inline uint32_t sign_mask(uint32_t x) {
  uint32_t mask = 0U - (x >> 31);
  asm("" : "+r"(mask));
  return mask;
}

inline uint64_t wide_sign_mask(int64_t x) {
  auto mask = static_cast<uint64_t>(x >> 63);
  asm("" : "+r"(mask));
  return mask;
}

// Two signed 16-bit numbers in one word.
inline uint32_t pair_of(int32_t low, int32_t high) {
  return (static_cast<uint32_t>(low) & 0xffffU) | (static_cast<uint32_t>(high) << 16);
}

// [0, 2 * bound) to [0, bound), for bound <= 2^31.
inline uint32_t reduce_once(uint32_t x, uint32_t bound) {
  const uint32_t difference = x - bound;
  return difference + (bound & sign_mask(difference));
}

// (-p, p), in two's complement, to [0, p).
inline uint32_t lift_negative(uint32_t x, uint32_t p) { return x + (p & sign_mask(x)); }

// [0, p) to [-floor(p / 2), floor((p - 1) / 2)].
inline int32_t centre(uint32_t x, uint32_t p) {
  return static_cast<int32_t>(x - (p & sign_mask((p - 1) / 2 - x)));
}

inline uint32_t multiply_high(uint32_t x, uint32_t y) {
  return static_cast<uint32_t>((uint64_t{x} * y) >> 32);
}

// x * w mod p in [0, 2p), for any word x.
inline uint32_t multiply_lazy(uint32_t x, ShoupConstant w, uint32_t p) {
  return x * w.value - multiply_high(x, w.quotient) * p;
}

// The maximum of two non-negative doubles, which are ordered like their bits.
inline double larger(double x, double y) {
  const auto x_bits = std::bit_cast<uint64_t>(x);
  const auto y_bits = std::bit_cast<uint64_t>(y);
  const uint64_t take_y = sign_mask(static_cast<uint32_t>((x_bits - y_bits) >> 32));
  return std::bit_cast<double>(x_bits ^ ((x_bits ^ y_bits) & ((take_y << 32) | take_y)));
}

}  // namespace cipherloom::words

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "math/buffer.h"

// Integers of thousands of bits. Each function works on the first `count` limbs, in a time that
// depends on `count` alone. A mask is all ones or all zeros.
namespace cipherloom::big {

// A 64-bit sum has room for 256 products of two limbs.
constexpr unsigned kBits = 28;
constexpr uint32_t kLimbMask = (1U << kBits) - 1;
constexpr uint32_t kAlways = ~0U;
// Counts are multiples of this.
constexpr size_t kBlock = 4;

// Leaves at least 24 bits to spare.
constexpr size_t limbs_for(size_t bits) { return ((bits + 23) / (kBits * kBlock) + 1) * kBlock; }
constexpr size_t kMostLimbs = limbs_for(3072);

// Little-endian limbs below 2^28, wiped at the end.
struct Natural {
  explicit Natural(uint32_t small = 0) { limbs[0] = small; }
  Natural(const Natural&) = default;
  Natural& operator=(const Natural&) = default;
  ~Natural() { wipe(limbs.data(), sizeof limbs); }

  uint32_t& operator[](size_t at) { return limbs[at]; }
  const uint32_t& operator[](size_t at) const { return limbs[at]; }
  [[nodiscard]] uint32_t bit(size_t at) const { return (limbs[at / kBits] >> (at % kBits)) & 1; }
  void set_bit(size_t at) { limbs[at / kBits] |= 1U << (at % kBits); }

  alignas(16) std::array<uint32_t, kMostLimbs> limbs{};
};

// Limbs [first, first + count) of a little-endian integer, which has zeros past its end.
Natural read(std::span<const uint8_t> bytes, size_t count = kMostLimbs, size_t first = 0);

// These two wrap around, and do nothing if the mask is zero.
void add(Natural& x, const Natural& y, size_t count, uint32_t mask = kAlways);
// Returns the mask of a borrow.
uint32_t subtract(Natural& x, const Natural& y, size_t count, uint32_t mask = kAlways);

uint32_t less_mask(const Natural& x, const Natural& y, size_t count);
uint32_t equal_mask(const Natural& x, const Natural& y, size_t count);
void copy_if(uint32_t mask, Natural& out, const Natural& x, size_t count);
void halve(Natural& x, size_t count);

// [0, 2m) to [0, m). Returns the mask of whether m was taken off.
uint32_t reduce_once(Natural& x, const Natural& m, size_t count);
// x - y mod m, for both in [0, m).
void subtract_modulo(Natural& x, const Natural& y, const Natural& m, size_t count,
                     uint32_t mask = kAlways);
// 1 / x modulo an odd m, in [0, m). False if they share a factor.
bool invert(Natural& x, const Natural& m, size_t count);

}  // namespace cipherloom::big

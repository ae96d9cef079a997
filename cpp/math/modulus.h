#pragma once

#include <cstdint>
#include <utility>

namespace cipherloom {

// A constant prepared for Shoup's multiplication: quotient = floor(value * 2^32 / p).
struct ShoupConstant {
  uint32_t value;
  uint32_t quotient;
};

// The inverse of x in [0, m), in (-m, m). Euclid's algorithm takes variable time.
template <typename Signed>
Signed signed_inverse(Signed x, Signed m) {
  // Each remainder is its coefficient times x, modulo m.
  Signed remainder = m;
  Signed coefficient = 0;
  for (Signed next_coefficient = 1; x != 0;) {
    const Signed quotient = remainder / x;
    remainder = std::exchange(x, remainder - quotient * x);
    coefficient = std::exchange(next_coefficient, coefficient - quotient * next_coefficient);
  }
  return coefficient;
}

// The inverse of an odd x modulo the size of its unsigned type, in constant time.
template <typename Word>
Word invert_odd(Word x) {
  // x is its own inverse modulo 8, and each Newton step doubles the correct bits.
  Word inverse = x;
  for (unsigned bits = 3; bits < 8 * sizeof x; bits *= 2) inverse *= 2 - x * inverse;
  return inverse;
}

// A modulus p in [2, 2^30), so that 4p fits a word. Its methods divide, and so take variable
// time: they are for public constants only. Secrets go through the row kernels.
class Modulus {
 public:
  explicit Modulus(uint32_t value);

  [[nodiscard]] uint32_t value() const { return value_; }
  // The length of the largest residue.
  [[nodiscard]] unsigned bits() const;
  // p^-1 mod 2^32, for odd p.
  [[nodiscard]] uint32_t word_inverse() const { return word_inverse_; }
  // 2^32 mod p. A value times this is in Montgomery form.
  [[nodiscard]] uint32_t montgomery_factor() const { return reduce(int64_t{1} << 32); }

  // All results are in [0, p).
  [[nodiscard]] uint32_t reduce(int64_t x) const;
  // For a whole number of any size.
  [[nodiscard]] uint32_t reduce_whole(double x) const;
  [[nodiscard]] uint32_t negate(uint32_t x) const { return reduce(-int64_t{x}); }
  [[nodiscard]] uint32_t multiply(uint32_t x, uint32_t y) const {
    return static_cast<uint32_t>(uint64_t{x} * y % value_);
  }
  [[nodiscard]] uint32_t power(uint32_t base, uint32_t exponent) const;
  // x must be coprime to p.
  [[nodiscard]] uint32_t invert(uint32_t x) const;

  // x in [0, p).
  [[nodiscard]] ShoupConstant prepare(uint32_t x) const {
    return {x, static_cast<uint32_t>((uint64_t{x} << 32) / value_)};
  }

 private:
  uint32_t value_;
  uint32_t word_inverse_;
};

}  // namespace cipherloom

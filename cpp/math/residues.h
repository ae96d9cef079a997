#pragma once

#include <bit>
#include <cmath>
#include <cstdint>

#include "math/words.h"

// Constant-time arithmetic modulo any q from 2 to 2^52, prime or not.
namespace cipherloom {

inline int64_t magnitude(int64_t x) {
  const auto negative = static_cast<int64_t>(words::wide_sign_mask(x));
  return (x ^ negative) - negative;
}

// An integer that may pass 64 bits: its low word exactly, and its size roughly.
struct LongSum {
  uint64_t low = 0;
  double rough = 0;

  void add(int64_t x, int64_t factor = 1) {
    low += static_cast<uint64_t>(x) * static_cast<uint64_t>(factor);
    rough += static_cast<double>(x) * static_cast<double>(factor);
  }
};

class Residues {
 public:
  struct Division {
    int64_t quotient;
    int64_t remainder;
  };

  explicit Residues(int64_t q) : q_(q), reciprocal_(1 / static_cast<double>(q)) {}

  [[nodiscard]] int64_t modulus() const { return q_; }
  // Of the largest residue.
  [[nodiscard]] unsigned bits() const {
    if (q_ < 2) __builtin_unreachable();  // Or the analyzer assumes a width of 0.
    return static_cast<unsigned>(std::bit_width(static_cast<uint64_t>(q_ - 1)));
  }

  // The remainder is in [0, q). The sum's terms total under 2^48 q in magnitude, so the rounded
  // quotient is within one of the true one.
  [[nodiscard]] Division divide(LongSum x) const {
    const auto nearest = static_cast<int64_t>(std::nearbyint(x.rough * reciprocal_));
    const auto rest =
        static_cast<int64_t>(x.low - static_cast<uint64_t>(nearest) * static_cast<uint64_t>(q_));
    const auto over = static_cast<int64_t>(words::wide_sign_mask(rest));
    return {nearest + over, rest + (q_ & over)};
  }
  [[nodiscard]] Division divide(int64_t x) const {
    return divide(LongSum{static_cast<uint64_t>(x), static_cast<double>(x)});
  }
  template <typename Integer>
  [[nodiscard]] int64_t reduce(Integer x) const {
    return divide(x).remainder;
  }

  // [0, q) to [-floor(q / 2), floor((q - 1) / 2)].
  [[nodiscard]] int64_t centre(int64_t x) const {
    return x - (q_ & static_cast<int64_t>(words::wide_sign_mask((q_ - 1) / 2 - x)));
  }

 private:
  int64_t q_;
  double reciprocal_;
};

}  // namespace cipherloom

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "math/words.h"

namespace cipherloom {

// A modulus p in [2^30, 2^60), for plaintexts only: WebAssembly has no fast products of this size.
// Residues are in [0, p).
class WideModulus {
 public:
  // A public constant with quotient = floor(value * 2^64 / p).
  struct Constant {
    uint64_t value;
    uint64_t quotient;
  };

  explicit WideModulus(uint64_t value) : value_(value) {}

  [[nodiscard]] uint64_t value() const { return value_; }

  // These take variable time, and are for public constants.
  [[nodiscard]] uint64_t multiply_public(uint64_t x, uint64_t y) const;
  [[nodiscard]] uint64_t power(uint64_t base, uint64_t exponent) const;
  // x must be coprime to p.
  [[nodiscard]] uint64_t invert(uint64_t x) const;
  [[nodiscard]] Constant prepare(uint64_t x) const;

  // These take constant time.
  [[nodiscard]] uint64_t add(uint64_t x, uint64_t y) const { return lift(x + y - value_); }
  [[nodiscard]] uint64_t subtract(uint64_t x, uint64_t y) const { return lift(x - y); }
  [[nodiscard]] uint64_t multiply(uint64_t x, Constant w) const;
  // From [-p, p), in two's complement.
  [[nodiscard]] uint64_t lift(uint64_t x) const { return x + (value_ & sign_mask(x)); }
  // To [-floor(p / 2), floor((p - 1) / 2)].
  [[nodiscard]] int64_t centre(uint64_t x) const {
    return static_cast<int64_t>(x - (value_ & sign_mask((value_ - 1) / 2 - x)));
  }

 private:
  static uint64_t sign_mask(uint64_t x) { return words::wide_sign_mask(static_cast<int64_t>(x)); }

  uint64_t value_;
};

// Ntt's transform, with the same root and order, for a wide prime. It works in place on residues.
class WideNtt {
 public:
  WideNtt(uint64_t prime, size_t degree);

  void forward(uint64_t* row) const;
  void inverse(uint64_t* row) const;

 private:
  WideModulus modulus_;
  std::vector<WideModulus::Constant> twiddles_;
};

}  // namespace cipherloom

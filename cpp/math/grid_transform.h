#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "math/wide_modulus.h"

// Cyclic number-theoretic transforms whose lengths have the factors 2, 3 and 5 only, and divide
// p - 1. The prime p is below 2^60; Shoup's product doesn't need it to be wide. Only the lengths
// decide branches and addresses. Frequencies come in digit-reversed order, which products ignore.
namespace cipherloom {

// One axis. Each of its `length` elements is `width` neighbouring residues in [0, p).
class AxisTransform {
 public:
  AxisTransform(uint64_t prime, size_t length);

  [[nodiscard]] size_t length() const { return powers_.size(); }
  void forward(uint64_t* x, size_t width) const;
  // Leaves a factor of `length`.
  void inverse(uint64_t* x, size_t width) const;

 private:
  // Splits each block of `size` elements into `radix` blocks, or joins them again.
  struct Pass {
    size_t size;
    size_t radix;
  };
  template <bool kInverse>
  void run(Pass pass, uint64_t* x, size_t width) const;
  template <bool kInverse, size_t kRadix>
  void butterflies(size_t size, uint64_t* x, size_t width) const;

  WideModulus p_;
  std::vector<WideModulus::Constant> powers_;  // Of a primitive root of unity.
  std::vector<Pass> passes_;
};

// Both axes of a grid that is stored row by row, in place.
class GridTransform {
 public:
  GridTransform(uint64_t prime, size_t rows, size_t columns);

  [[nodiscard]] size_t area() const { return down_.length() * across_.length(); }
  // From [-p, p) in two's complement to [0, p). The rows from `filled_rows` on must be zero.
  void forward(uint64_t* grid, size_t filled_rows) const;
  // From [0, p) to [0, p).
  void inverse(uint64_t* grid) const;

 private:
  WideModulus p_;
  AxisTransform down_;
  AxisTransform across_;
  WideModulus::Constant inverse_area_;
};

}  // namespace cipherloom

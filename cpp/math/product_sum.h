#pragma once

#include <array>
#include <span>

#include "math/natural.h"

namespace cipherloom::big {

// -1 / odd mod 2^28.
uint32_t negative_inverse(uint32_t odd);

// A double-length sum of at most two products and one term, whose carries are put off. Taking
// the result leaves it zero.
class ProductSum {
 public:
  explicit ProductSum(size_t count) : count_(count) {}
  ProductSum(const ProductSum&) = delete;
  ProductSum& operator=(const ProductSum&) = delete;
  ~ProductSum() {
    wipe(sums_.data(), sizeof sums_);
    wipe(doubled_.data(), sizeof doubled_);
  }

  void add(const Natural& x);
  void add_product(const Natural& x, const Natural& y);
  // Counts as two products.
  void add_twice_product(const Natural& x, const Natural& y);
  void add_square(const Natural& x);

  // Montgomery's reduction: sum + quotient * m = out * R, where R = 2^(28 count) > quotient.
  // `inverse` is the negative inverse of m.
  void take_reduced(Natural& out, Natural& quotient, const Natural& m, uint32_t inverse);
  // The low bytes of the sum, little-endian.
  void take_bytes(std::span<uint8_t> out);

 private:
  const uint32_t* doubled(const uint32_t* block);
  void carry();
  void clear();

  size_t count_;
  alignas(16) std::array<uint64_t, 2 * kMostLimbs> sums_{};
  std::array<uint32_t, kBlock> doubled_{};
};

}  // namespace cipherloom::big

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/limbs.h"

namespace cipherloom {

struct Complex {
  double real;
  double imaginary;
};

// The canonical embedding: a real polynomial's values at the complex roots of x^n + 1. Half of them
// are conjugates of the others, so it keeps the n/2 at the exponents that are 1 modulo 4, in Ntt's
// order. On the other side, entry j holds coefficients j and n/2 + j as its two parts.
class Embedding {
 public:
  explicit Embedding(size_t degree);

  [[nodiscard]] size_t size() const { return twiddles_.size(); }

  // Coefficients to values and back, in place.
  void evaluate(std::span<Complex> entries) const;
  void interpolate(std::span<Complex> entries) const;

  // The greatest magnitude among the values, which bounds how much multiplying by the polynomial
  // can enlarge any noise.
  [[nodiscard]] double norm(Limbs coefficients) const;
  // The same for coefficients in entries, which it overwrites.
  [[nodiscard]] double largest_value(std::span<Complex> entries) const;

 private:
  // In the order of Ntt::Twiddles, for the half of the tree below x^(n/2) = i.
  std::vector<Complex> twiddles_;
};

}  // namespace cipherloom

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "math/limbs.h"

namespace cipherloom {

// The canonical embedding: a polynomial's values at the complex roots of x^n + 1.
class Embedding {
 public:
  explicit Embedding(size_t degree);

  // The greatest magnitude among those values, which bounds how much multiplying by the
  // polynomial can enlarge any noise.
  [[nodiscard]] double norm(Limbs coefficients) const;

 private:
  struct Complex {
    double real;
    double imaginary;
  };

  // In the order of Ntt::Twiddles, for the half of the tree below x^(n/2) = i. The other half
  // gives the conjugate values.
  std::vector<Complex> twiddles_;
};

}  // namespace cipherloom

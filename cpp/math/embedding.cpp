#include "math/embedding.h"

#include <cmath>
#include <numbers>

#include "math/buffer.h"
#include "math/ntt.h"
#include "math/words.h"

namespace cipherloom {

Embedding::Embedding(size_t degree) : twiddles_(degree / 2) {
  for (size_t blocks = 1; blocks < degree / 2; blocks *= 2) {
    for (size_t block = 0; block < blocks; ++block) {
      const auto exponent = static_cast<double>(reverse_bits(2 * blocks + block, degree));
      const double angle = std::numbers::pi * exponent / static_cast<double>(degree);
      twiddles_[blocks + block] = {std::cos(angle), std::sin(angle)};
    }
  }
}

double Embedding::norm(Limbs coefficients) const {
  const size_t size = twiddles_.size();
  std::vector<Complex> values(size);
  constexpr double kRadix = 1U << kLimbBits;
  for (size_t limb = coefficients.count; limb-- > 0;) {
    const int32_t* row = coefficients.words + limb * 2 * size;
    for (size_t i = 0; i < size; ++i) {
      values[i] = {values[i].real * kRadix + row[i], values[i].imaginary * kRadix + row[i + size]};
    }
  }
  for (size_t blocks = 1, half = size / 2; half >= 1; blocks *= 2, half /= 2) {
    for (size_t block = 0; block < blocks; ++block) {
      const Complex w = twiddles_[blocks + block];
      for (size_t i = 2 * half * block; i < 2 * half * block + half; ++i) {
        const Complex x = values[i];
        const Complex y = values[i + half];
        const Complex product{y.real * w.real - y.imaginary * w.imaginary,
                              y.real * w.imaginary + y.imaginary * w.real};
        values[i] = {x.real + product.real, x.imaginary + product.imaginary};
        values[i + half] = {x.real - product.real, x.imaginary - product.imaginary};
      }
    }
  }
  double largest = 0;
  for (const Complex& value : values) {
    largest = words::larger(largest, value.real * value.real + value.imaginary * value.imaginary);
  }
  wipe(values.data(), size * sizeof(Complex));
  return std::sqrt(largest);
}

}  // namespace cipherloom

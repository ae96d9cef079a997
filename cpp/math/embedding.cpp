#include "math/embedding.h"

#include <cmath>
#include <numbers>

#include "math/buffer.h"
#include "math/ntt.h"
#include "math/words.h"

namespace cipherloom {
namespace {

Complex operator+(Complex x, Complex y) { return {x.real + y.real, x.imaginary + y.imaginary}; }
Complex operator-(Complex x, Complex y) { return {x.real - y.real, x.imaginary - y.imaginary}; }
Complex operator*(Complex x, Complex y) {
  return {x.real * y.real - x.imaginary * y.imaginary, x.real * y.imaginary + x.imaginary * y.real};
}

// e^(i pi exponent / degree), for an exponent below the degree. Symmetry keeps the angle within
// pi / 4, where rounding it costs the least.
Complex root_of_unity(size_t exponent, size_t degree) {
  const bool is_left = 2 * exponent > degree;
  if (is_left) exponent = degree - exponent;
  const bool is_steep = 4 * exponent > degree;
  if (is_steep) exponent = degree / 2 - exponent;
  const double angle =
      std::numbers::pi * static_cast<double>(exponent) / static_cast<double>(degree);
  Complex root{std::cos(angle), std::sin(angle)};
  if (is_steep) root = {root.imaginary, root.real};
  return {is_left ? -root.real : root.real, root.imaginary};
}

}  // namespace

Embedding::Embedding(size_t degree) : twiddles_(degree / 2) {
  for (size_t blocks = 1; blocks < degree / 2; blocks *= 2) {
    for (size_t block = 0; block < blocks; ++block) {
      twiddles_[blocks + block] = root_of_unity(reverse_bits(2 * blocks + block, degree), degree);
    }
  }
}

void Embedding::evaluate(std::span<Complex> entries) const {
  for (size_t blocks = 1, half = size() / 2; half >= 1; blocks *= 2, half /= 2) {
    for (size_t block = 0; block < blocks; ++block) {
      const Complex w = twiddles_[blocks + block];
      for (size_t i = 2 * half * block; i < 2 * half * block + half; ++i) {
        const Complex product = entries[i + half] * w;
        entries[i + half] = entries[i] - product;
        entries[i] = entries[i] + product;
      }
    }
  }
}

void Embedding::interpolate(std::span<Complex> entries) const {
  for (size_t blocks = size() / 2, half = 1; blocks >= 1; blocks /= 2, half *= 2) {
    for (size_t block = 0; block < blocks; ++block) {
      const Complex w{twiddles_[blocks + block].real, -twiddles_[blocks + block].imaginary};
      for (size_t i = 2 * half * block; i < 2 * half * block + half; ++i) {
        const Complex difference = entries[i] - entries[i + half];
        entries[i] = entries[i] + entries[i + half];
        entries[i + half] = difference * w;
      }
    }
  }
  const double scale = 1 / static_cast<double>(size());
  for (Complex& entry : entries) entry = {entry.real * scale, entry.imaginary * scale};
}

double Embedding::norm(Limbs coefficients) const {
  SecretVector<Complex> entries(size());
  constexpr double kRadix = 1U << kLimbBits;
  for (size_t limb = coefficients.count; limb-- > 0;) {
    const int32_t* row = coefficients.words + limb * 2 * size();
    for (size_t i = 0; i < size(); ++i) {
      entries[i] = {entries[i].real * kRadix + row[i],
                    entries[i].imaginary * kRadix + row[i + size()]};
    }
  }
  return largest_value(entries);
}

double Embedding::largest_value(std::span<Complex> entries) const {
  evaluate(entries);
  double largest = 0;
  for (const Complex& value : entries) {
    largest = words::larger(largest, value.real * value.real + value.imaginary * value.imaginary);
  }
  return std::sqrt(largest);
}

}  // namespace cipherloom

#include "math/modulus.h"

#include <bit>
#include <cmath>

namespace cipherloom {

Modulus::Modulus(uint32_t value) : value_(value), word_inverse_(invert_odd(value)) {}

unsigned Modulus::bits() const { return static_cast<unsigned>(std::bit_width(value_ - 1)); }

uint32_t Modulus::reduce(int64_t x) const {
  const int64_t remainder = x % value_;
  return static_cast<uint32_t>(remainder < 0 ? remainder + value_ : remainder);
}

uint32_t Modulus::reduce_whole(double x) const {
  return reduce(static_cast<int64_t>(std::fmod(x, value_)));
}

uint32_t Modulus::power(uint32_t base, uint32_t exponent) const {
  uint32_t result = 1;
  for (; exponent != 0; exponent >>= 1) {
    if ((exponent & 1) != 0) result = multiply(result, base);
    base = multiply(base, base);
  }
  return result;
}

uint32_t Modulus::invert(uint32_t x) const {
  return reduce(signed_inverse(static_cast<int32_t>(x % value_), static_cast<int32_t>(value_)));
}

}  // namespace cipherloom

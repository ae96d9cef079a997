#include "math/wide_modulus.h"

#include "math/ntt.h"

namespace cipherloom {
namespace {

uint64_t multiply_high(uint64_t x, uint64_t y) {
  constexpr uint64_t kLow = 0xFFFFFFFF;
  const uint64_t first = (x >> 32) * (y & kLow) + ((x & kLow) * (y & kLow) >> 32);
  const uint64_t second = (x & kLow) * (y >> 32) + (first & kLow);
  return (x >> 32) * (y >> 32) + (first >> 32) + (second >> 32);
}

}  // namespace

uint64_t WideModulus::multiply_public(uint64_t x, uint64_t y) const {
  return static_cast<uint64_t>(__uint128_t{x} * y % value_);
}

uint64_t WideModulus::power(uint64_t base, uint64_t exponent) const {
  if (exponent == 0) return 1;
  const uint64_t rest = power(multiply_public(base, base), exponent / 2);
  return exponent % 2 == 0 ? rest : multiply_public(rest, base);
}

uint64_t WideModulus::invert(uint64_t x) const {
  return lift(static_cast<uint64_t>(
      signed_inverse(static_cast<int64_t>(x % value_), static_cast<int64_t>(value_))));
}

WideModulus::Constant WideModulus::prepare(uint64_t x) const {
  return {x, static_cast<uint64_t>((__uint128_t{x} << 64) / value_)};
}

uint64_t WideModulus::multiply(uint64_t x, Constant w) const {
  // Shoup's product is in [0, 2p).
  return lift(x * w.value - multiply_high(x, w.quotient) * value_ - value_);
}

WideNtt::WideNtt(uint64_t prime, size_t degree) : modulus_(prime), twiddles_(degree) {
  uint64_t non_residue = 2;
  while (modulus_.power(non_residue, (prime - 1) / 2) == 1) ++non_residue;
  const auto root = modulus_.prepare(modulus_.power(non_residue, (prime - 1) / 2 / degree));
  uint64_t power = 1;
  for (size_t exponent = 0; exponent < degree; ++exponent) {
    twiddles_[reverse_bits(exponent, degree)] = modulus_.prepare(power);
    power = modulus_.multiply(power, root);
  }
}

void WideNtt::forward(uint64_t* row) const {
  for (size_t blocks = 1, half = twiddles_.size() / 2; half >= 1; blocks *= 2, half /= 2) {
    for (size_t block = 0; block < blocks; ++block) {
      for (uint64_t* x = row + 2 * half * block; x < row + 2 * half * block + half; ++x) {
        const uint64_t product = modulus_.multiply(x[half], twiddles_[blocks + block]);
        x[half] = modulus_.subtract(*x, product);
        *x = modulus_.add(*x, product);
      }
    }
  }
}

void WideNtt::inverse(uint64_t* row) const {
  const size_t n = twiddles_.size();
  for (size_t blocks = n / 2, half = 1; blocks >= 1; blocks /= 2, half *= 2) {
    for (size_t block = 0; block < blocks; ++block) {
      // A twiddle's inverse is minus its mirror image in the layer.
      const WideModulus::Constant w = twiddles_[2 * blocks - 1 - block];
      for (uint64_t* x = row + 2 * half * block; x < row + 2 * half * block + half; ++x) {
        const uint64_t difference = modulus_.subtract(x[half], *x);
        *x = modulus_.add(*x, x[half]);
        x[half] = modulus_.multiply(difference, w);
      }
    }
  }
  const WideModulus::Constant scale = modulus_.prepare(modulus_.invert(n));
  for (size_t i = 0; i < n; ++i) row[i] = modulus_.multiply(row[i], scale);
}

}  // namespace cipherloom

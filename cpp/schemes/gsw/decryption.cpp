#include "schemes/gsw/decryption.h"

#include <cmath>
#include <cstdint>

#include "math/residues.h"
#include "math/words.h"

namespace cipherloom::gsw {
namespace {

// Residues of an odd modulus, in (-Q/2, Q/2), with no branch on them.
struct Centred {
  int64_t modulus;

  // x in (-3Q/2, 3Q/2).
  [[nodiscard]] int64_t reduce(int64_t x) const {
    const auto above = static_cast<int64_t>(words::wide_sign_mask(modulus / 2 - x));
    const auto below = static_cast<int64_t>(words::wide_sign_mask(modulus / 2 + x));
    return x - (modulus & above) + (modulus & below);
  }

  [[nodiscard]] int64_t shift(int64_t x, unsigned bits) const {
    for (unsigned bit = 0; bit < bits; ++bit) x = reduce(2 * x);
    return x;
  }
};

}  // namespace

NoiseSize decrypt(double* values, const Ring& ring, const SecretKey& key, Gadget gadget,
                  ConstCiphertexts x) {
  const size_t n = ring.degree();
  const Base base = ring.primes_at(kLevel);
  const int64_t q0 = base[0].modulus().value();
  const int64_t q1 = base[1].modulus().value();
  const Centred centred{q0 * q1};

  SecretVector<int64_t> phases(n * gadget.digits);  // Those of one coefficient lie together.
  BaseConversion residues(base, Secrecy::kSecret);
  for (size_t digit = 0; digit < gadget.digits; ++digit) {
    for (size_t i = 0; i < kLevel; ++i) {
      compute_phase(residues.scaled_row(i), ring, key, x[digit], i);
      residues.load(i, residues.scaled_row(i));
    }
    const int32_t* y0 = as_signed(residues.scaled_row(0));
    const int32_t* y1 = as_signed(residues.scaled_row(1));
    for (size_t j = 0; j < n; ++j) {
      phases[j * gadget.digits + digit] = centred.reduce(y0[j] * q1 + y1[j] * q0);
    }
  }

  double largest = 0;
  double squares = 0;
  for (size_t j = 0; j < n; ++j) {
    // With v[i] = m B^i + e[i], the centred v[i] - B v[i - 1] is exactly e[i] - B e[i - 1]. Their
    // sum, each over B^i, is e[last] / B^last - e[0], which rounds to -e[0]. Reading top bits
    // instead, as SHIELD does, works only if Q is a power of two.
    const int64_t* v = &phases[j * gadget.digits];
    int64_t correction = gadget.place_value(gadget.digits - 1) / 2;
    for (size_t i = gadget.digits - 1; i > 0; --i) {
      correction += centred.reduce(v[i] - centred.shift(v[i - 1], gadget.base_bits));
      correction >>= gadget.base_bits;
    }
    const int64_t value = centred.reduce((v[0] + correction) >> gadget.skipped_bits);
    values[j] = static_cast<double>(value);

    int64_t expected = centred.reduce(value * gadget.place_value(0));
    for (size_t i = 0; i < gadget.digits; ++i) {
      const auto error = static_cast<double>(centred.reduce(v[i] - expected));
      largest = words::larger(largest, std::fabs(error));
      squares += error * error;
      expected = centred.shift(expected, gadget.base_bits);
    }
  }
  return {largest, std::sqrt(squares / static_cast<double>(phases.size()))};
}

}  // namespace cipherloom::gsw

#include "schemes/bfv/decryption.h"

#include <cmath>
#include <vector>

#include "math/rows.h"
#include "math/words.h"

namespace cipherloom::bfv {

bool decrypt(int32_t* values, const Ring& ring, const PlainSpace& space, const SecretKey& key,
             ConstCiphertext x) {
  const Base base = ring.primes_at(x.level);
  BaseConversion remainder(base, Secrecy::kSecret);
  for (size_t i = 0; i < x.level; ++i) {
    compute_phase(remainder.scaled_row(i), ring, key, x, i);
    remainder.load(i, remainder.scaled_row(i), space.modulo(base[i].modulus()));
  }
  const double noise = remainder.make_exact();
  // round(t * v / Q) = (t * v - [t * v]_Q) / Q, which is -[t * v]_Q / Q modulo t.
  space.decode_remainder(values, remainder, base);
  return noise <= 0.25;
}

double measure_noise(const Ring& ring, const PlainSpace& space, const SecretKey& key,
                     ConstCiphertext x) {
  // Garner's centred mixed-radix digits: [t * v]_Q = d_0 + d_1 q_0 + d_2 q_0 q_1 + ...
  const Base base = ring.primes_at(x.level);
  const size_t n = ring.degree();
  RowBuffer digits(x.level, n, Secrecy::kSecret);
  for (size_t i = 0; i < x.level; ++i) {
    const Modulus& q = base[i].modulus();
    compute_phase(digits[i], ring, key, x, i);
    base[i].inverse(as_signed(digits[i]), digits[i], space.modulo(q));
    const uint32_t divide = q.invert(product_modulo(base.first(i), q));
    std::vector<ScaledRow> terms{{as_signed(digits[i]), divide}};
    for (size_t j = 0; j < i; ++j) {
      const uint32_t place_value = product_modulo(base.first(j), q);
      terms.push_back({as_signed(digits[j]), q.negate(q.multiply(place_value, divide))});
    }
    sum_scaled_rows(digits[i], terms, n, q);
    centre_row(as_signed(digits[i]), digits[i], n, q);
  }
  double largest = 0;
  for (size_t j = 0; j < n; ++j) {
    double noise = 0;
    for (size_t i = 0; i < x.level; ++i) {
      noise = (noise + as_signed(digits[i])[j]) * (1.0 / base[i].modulus().value());
    }
    largest = words::larger(largest, std::fabs(noise));
  }
  return largest;
}

}  // namespace cipherloom::bfv

#include "rlwe/phase.h"

#include <algorithm>
#include <vector>

#include "math/rows.h"

namespace cipherloom {

void phase_fractions(double* out, const Ring& ring, const SecretKey& key, ConstCiphertext x,
                     uint64_t factor) {
  // Garner's centred mixed-radix digits: the integer is d_0 + d_1 q_0 + d_2 q_0 q_1 + ...
  const Base base = ring.primes_at(x.level);
  const size_t n = ring.degree();
  RowBuffer digits(x.level, n, Secrecy::kSecret);
  std::fill_n(out, n, 0.0);
  for (size_t i = 0; i < x.level; ++i) {
    const Modulus& q = base[i].modulus();
    int32_t* digit = as_signed(digits[i]);
    compute_phase(digits[i], ring, key, x, i);
    base[i].inverse(digit, digits[i], q.reduce(static_cast<int64_t>(factor)));
    const uint32_t divide = inverse_modulo(base.first(i), q);
    std::vector<ScaledRow> terms{{digit, divide}};
    for (size_t j = 0; j < i; ++j) {
      const uint32_t place_value = product_modulo(base.first(j), q);
      terms.push_back({as_signed(digits[j]), q.negate(q.multiply(place_value, divide))});
    }
    sum_scaled_rows(digits[i], terms, n, q);
    centre_row(digit, digits[i], n, q);
    const double reciprocal = 1.0 / q.value();
    for (size_t j = 0; j < n; ++j) out[j] = (out[j] + digit[j]) * reciprocal;
  }
}

}  // namespace cipherloom

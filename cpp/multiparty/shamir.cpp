#include "multiparty/shamir.h"

#include <vector>

#include "math/rows.h"
#include "random/samplers.h"

namespace cipherloom::multiparty {

void deal(Rows out, Base base, ConstRows secret, size_t threshold, size_t parties,
          const uint8_t* seed) {
  const size_t n = out.degree;
  RowBuffer coefficients(threshold - 1, n, Secrecy::kSecret);
  Generator randomness(seed);
  for (size_t i = 0; i < base.size(); ++i) {
    const Modulus& q = base[i].modulus();
    for (size_t k = 0; k + 1 < threshold; ++k) sample_uniform(coefficients[k], n, q, randomness);
    for (uint32_t party = 0; party < parties; ++party) {
      std::vector<ScaledRow> terms{{as_signed(secret[i]), 1}};
      for (size_t k = 0; k + 1 < threshold; ++k) {
        terms.push_back({as_signed(coefficients[k]), q.multiply(terms.back().factor, party + 1)});
      }
      sum_scaled_rows(out[party * base.size() + i], terms, n, q);
    }
  }
}

uint32_t lagrange_factor(uint32_t party, std::span<const uint32_t> members, const Modulus& q) {
  uint32_t numerator = 1;
  uint32_t denominator = 1;
  for (const uint32_t other : members) {
    if (other == party) continue;
    numerator = q.multiply(numerator, other + 1);
    denominator = q.multiply(denominator, q.reduce(int64_t{other} - party));
  }
  return q.multiply(numerator, q.invert(denominator));
}

}  // namespace cipherloom::multiparty

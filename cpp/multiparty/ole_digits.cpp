#include "multiparty/ole_digits.h"

namespace cipherloom::ole {

void to_mixed_radix(Rows rows, std::span<const uint32_t> primes) {
  for (size_t i = 1; i < primes.size(); ++i) {
    const Modulus q(primes[i]);
    for (size_t j = 0; j < i; ++j) {
      remove_digit(as_signed(rows[i]), as_signed(rows[j]), q.invert(q.reduce(primes[j])),
                   rows.degree, q);
    }
  }
}

}  // namespace cipherloom::ole

#include "schemes/ckks/multiplication.h"

#include <array>

#include "math/rows.h"
#include "rlwe/arithmetic.h"
#include "rlwe/key_switching.h"

namespace cipherloom::ckks {

void tensor(Ciphertext linear, Rows quadratic, const Ring& ring, ConstCiphertext x,
            ConstCiphertext y) {
  const std::array out{linear[0], linear[1], quadratic};
  RowBuffer montgomery(2, ring.degree());
  for (size_t i = 0; i < linear.level; ++i) {
    const Ntt& prime = ring.all_primes()[i];
    const Modulus& q = prime.modulus();
    for (size_t k = 0; k < 2; ++k) {
      scale_row(montgomery[k], as_signed(y[k][i]), q.montgomery_factor(), ring.degree(), q);
    }
    for (size_t power = 0; power < 3; ++power) {
      tensor_row(out[power][i], power, {x[0][i], x[1][i]}, {montgomery[0], montgomery[1]}, prime);
    }
  }
}

void multiply(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext y,
              const SwitchingKey& relinearization_key) {
  RowBuffer product(3 * x.level, ring.degree());
  const Ciphertext linear{product.rows(), x.level};
  const Rows quadratic = product.rows().from(2 * x.level);
  tensor(linear, quadratic, ring, x, y);
  relinearize(out, ring, {linear, {}, quadratic}, relinearization_key);
}

}  // namespace cipherloom::ckks

#include <algorithm>

#include "rlwe/digits.h"
#include "rlwe/encryption.h"
#include "schemes/bfv/plain_space.h"
#include "wasm/boundary.h"

namespace cipherloom {

CIPHERLOOM_EXPORT(test_secret_key) Object* test_secret_key(RingHandle ring, const int32_t* secret) {
  return new Handle<SecretKey>(ring->value, secret);
}

// Writes every digit's row for one prime.
CIPHERLOOM_EXPORT(test_digits)
void test_digits(uint32_t* out, RingHandle ring, size_t level, const uint32_t* transformed,
                 size_t prime) {
  const size_t n = ring->value.degree();
  Digits digits(ring->value, {transformed, n}, level);
  for (const uint32_t* row : digits.select_prime(prime)) out = std::copy_n(row, n, out);
}

CIPHERLOOM_EXPORT(test_decode)
void test_decode(int32_t* out, uint32_t* coefficients, const Handle<bfv::PlainSpace>* space) {
  space->value.decode(out, coefficients);
}

}  // namespace cipherloom

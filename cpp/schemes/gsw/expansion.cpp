#include "schemes/gsw/expansion.h"

#include <algorithm>
#include <cstdint>

#include "math/rows.h"
#include "rlwe/arithmetic.h"
#include "rlwe/key_switching.h"

namespace cipherloom::gsw {

void expand(Ciphertexts out, const Ring& ring, ConstCiphertext x, size_t count,
            std::span<const SwitchingKey* const> keys) {
  const size_t n = ring.degree();
  const Base base = ring.primes_at(kLevel);
  // Each step doubles the phase. Dividing first, modulo Q, gives back the message and x's noise.
  for (size_t i = 0; i < kLevel; ++i) {
    const Modulus& q = base[i].modulus();
    const uint32_t factor = q.invert(1U << keys.size());
    for (size_t k = 0; k < 2; ++k) scale_row(out[0][k][i], as_signed(x[k][i]), factor, n, q);
  }
  RowBuffer buffer(4 * kLevel, n);
  const Ciphertexts scratch{buffer.rows()};
  const Ciphertext image = scratch[0];
  const Ciphertext odd = scratch[1];
  RowBuffer monomial(1, n);
  RowBuffer shift(kLevel, n);
  for (size_t step = 0; step < keys.size(); ++step) {
    // Messages have only powers of x^stride, and the automorphism negates the odd ones.
    const size_t stride = size_t{1} << step;
    std::fill_n(monomial[0], n, 0);
    as_signed(monomial[0])[n - stride] = -1;
    prepare_multiplicand(shift.rows(), base, as_signed(monomial[0]));
    for (size_t k = 0; k < stride; ++k) {
      if (k + stride >= count) {
        add(out[k], ring, out[k], out[k]);
        continue;
      }
      const Rotation rotation{keys[step], image};
      rotate(ring, out[k], {&rotation, 1});
      subtract(odd, ring, out[k], image);
      add(out[k], ring, out[k], image);
      multiply_by_polynomial(out[k + stride], ring, odd, shift.rows());
    }
  }
}

void complete_matrix(Ciphertexts matrix, const Ring& ring, size_t digits,
                     const SwitchingKey& relinearization) {
  const size_t words = kLevel * ring.degree();
  RowBuffer buffer(2 * kLevel, ring.degree());
  const Ciphertext linear{buffer.rows(), kLevel};
  std::fill_n(linear[0][0], words, 0);
  for (size_t digit = 0; digit < digits; ++digit) {
    // (c0 + c1 s) s = 0 + c0 s + c1 s^2.
    std::copy_n(matrix[digit][0][0], words, linear[1][0]);
    relinearize(matrix[digits + digit], ring, {linear, {}, matrix[digit][1]}, relinearization);
  }
}

}  // namespace cipherloom::gsw

#include "schemes/bfv/decryption.h"

#include <cmath>

#include "math/words.h"
#include "rlwe/phase.h"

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
  SecretVector<double> noise(ring.degree());
  phase_fractions(noise.data(), ring, key, x, space.value());
  double largest = 0;
  for (const double coefficient : noise) largest = words::larger(largest, std::fabs(coefficient));
  return largest;
}

}  // namespace cipherloom::bfv

#include "schemes/lwe/lindner_peikert.h"

namespace cipherloom::lwe {

// The noise is symmetric, so negating A s + e gives the same distribution.
void generate_public_column(int64_t* out, const Matrix& a, const int16_t* secret,
                            const Lattice& lattice, Generator& generator) {
  noisy_product(out, lattice.n, a, secret, lattice, generator);
  for (size_t i = 0; i < lattice.n; ++i) out[i] = lattice.ring.reduce(-out[i]);
}

void encrypt_zeros(Vector& sample, const Matrix& key, const Lattice& lattice,
                   Generator& generator) {
  const SmallVector r(lattice.n, lattice, generator);
  noisy_product(sample.data(), sample.size(), key, r.data(), lattice, generator);
}

void encrypt_bits(Vector& sample, const uint8_t* bits, const Matrix& key, const Lattice& lattice,
                  Generator& generator) {
  encrypt_zeros(sample, key, lattice, generator);
  const int64_t half = lattice.ring.modulus() / 2;
  for (size_t i = lattice.n; i < sample.size(); ++i) {
    sample[i] = lattice.ring.reduce(sample[i] + half * bits[i - lattice.n]);
  }
}

}  // namespace cipherloom::lwe

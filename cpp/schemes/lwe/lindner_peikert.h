#pragma once

#include <cstddef>
#include <cstdint>

#include "schemes/lwe/matrix.h"

// Lindner and Peikert, "Better Key Sizes (and Attacks) for LWE-Based Encryption".
namespace cipherloom::lwe {

// One column of a public key: e - A s.
void generate_public_column(int64_t* out, const Matrix& a, const int16_t* secret,
                            const Lattice& lattice, Generator& generator);

// The rows of `key` are those of A's transpose, then the columns of the public key. The sample gets
// key * r + e, for fresh r and e.
void encrypt_zeros(Vector& sample, const Matrix& key, const Lattice& lattice, Generator& generator);

// The same, with bits[j] * floor(q / 2) in body j.
void encrypt_bits(Vector& sample, const uint8_t* bits, const Matrix& key, const Lattice& lattice,
                  Generator& generator);

}  // namespace cipherloom::lwe

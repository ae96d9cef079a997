#pragma once

#include <cstddef>
#include <cstdint>

#include "schemes/lwe/matrix.h"

// Gentry, Sahai and Waters, "Homomorphic Encryption from Learning with Errors". With l = ceil(lg q)
// and t = (s, 1), an encryption of m has (n + 1) l samples, and the phase of sample j l + k is
// m 2^k t[j] plus an error.
namespace cipherloom::lwe {

// A view of a packed ciphertext.
struct GswMatrix {
  // With a seed, mask i is its stream i, and the bytes hold only the bodies. Each body or sample is
  // padded to a byte.
  const uint8_t* mask_seed;
  const uint8_t* bytes;
};

size_t gsw_rows(const Lattice& lattice);
size_t gsw_row_bytes(const Lattice& lattice, bool seeded);

// Rows `first` up to `end` of a seeded ciphertext, each a fresh sample. `out` is the whole one's.
void gsw_encrypt_seeded(uint8_t* out, size_t first, size_t end, uint8_t bit, const int16_t* secret,
                        const uint8_t* mask_seed, const Lattice& lattice, Generator& generator);

// R A + m G, where R and the added errors are fresh. `key` is as for encrypt_zeros.
void gsw_encrypt_public(uint8_t* out, uint8_t bit, const Matrix& key, const Lattice& lattice,
                        Generator& generator);

// G^-1(sample) * matrix: a sample of the product of their values. Decrypting a chain of products
// needs one row of the left factor only, so no other is computed.
Vector gsw_multiply(const Vector& sample, GswMatrix matrix, const Lattice& lattice);

}  // namespace cipherloom::lwe

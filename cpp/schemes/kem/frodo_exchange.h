#pragma once

#include <cstddef>
#include <cstdint>

#include "schemes/lwe/matrix.h"
#include "schemes/lwe/reconciliation.h"

namespace cipherloom::frodo {

// The key exchange of Bos et al., "Frodo: Take off the ring!", for a 256-bit key. Every entry of a
// secret is multiplied, zero or not. Each vector is packed and padded to a byte.
class Exchange {
 public:
  // Alice's secret S has `columns`, and each entry of the shared matrix gives `key_bits`.
  Exchange(lwe::Lattice lattice, size_t columns, unsigned key_bits);

  // After the seed of A, which `offer` already holds, writes the columns of B = A S + E.
  void offer(uint8_t* offer, const uint8_t* seed) const;
  // The rows of B' = S' A + E', then a hint for each entry of V = S' B + E''.
  void answer(uint8_t* answer, uint8_t* key, const uint8_t* offer, const uint8_t* seed) const;
  // Reconciles B' S.
  void finish(uint8_t* key, const uint8_t* answer, const uint8_t* seed) const;

 private:
  [[nodiscard]] size_t vector_bytes() const;
  void pack(uint8_t* out, const int64_t* residues) const;
  void unpack_row(lwe::Matrix& matrix, size_t row, const uint8_t* bytes) const;

  lwe::Lattice lattice_;
  lwe::Reconciliation rule_;
  size_t columns_;
  size_t rows_;
  unsigned key_bits_;
};

}  // namespace cipherloom::frodo

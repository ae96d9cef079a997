#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "schemes/lwe/lattice.h"

namespace cipherloom::lwe {

// Public residues, n to a row, to be multiplied by small secret vectors. Each is cut into signed
// 16-bit limbs, of which SIMD multiplies eight at once.
class Matrix {
 public:
  Matrix(const Lattice& lattice, size_t rows);
  // The n x n matrix whose row i is stream i of the seed, or its transpose; then `spare` rows of
  // zeros.
  static Matrix expand(const Lattice& lattice, const uint8_t* seed, bool transposed,
                       size_t spare = 0);
  // Multiplies by this polynomial modulo x^n + 1.
  static Matrix negacyclic(const Lattice& lattice, const int64_t* polynomial);

  void set_row(size_t row, const int64_t* residues);
  [[nodiscard]] LongSum dot(size_t row, const int16_t* small) const;

 private:
  Matrix(const Lattice& lattice, size_t entries, size_t stride);
  void set(size_t first, size_t step, const int64_t* residues);

  Residues ring_;
  size_t n_;
  size_t entries_;
  // Between rows. Those of a negacyclic matrix overlap, and run backwards through its entries.
  size_t stride_;
  size_t first_row_ = 0;
  unsigned limb_count_;
  std::vector<int16_t> limbs_;
};

// Stream `row` of the seed, as n residues.
void expand_row(int64_t* out, size_t row, const uint8_t* seed, const Lattice& lattice);

// The first `rows` of matrix * small + fresh noise.
void noisy_product(int64_t* out, size_t rows, const Matrix& matrix, const int16_t* small,
                   const Lattice& lattice, Generator& generator);

}  // namespace cipherloom::lwe

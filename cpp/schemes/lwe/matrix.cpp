#include "schemes/lwe/matrix.h"

#include "math/short_dot.h"

namespace cipherloom::lwe {
namespace {

constexpr unsigned kLimbBits = 16;

// One limb holds a centred residue of 16 bits. With more, carries take a bit of the top one.
unsigned limbs_for(unsigned bits) { return bits <= kLimbBits ? 1 : bits / kLimbBits + 1; }

}  // namespace

Matrix::Matrix(const Lattice& lattice, size_t entries, size_t stride)
    : ring_(lattice.ring),
      n_(lattice.n),
      entries_(entries),
      stride_(stride),
      limb_count_(limbs_for(ring_.bits())),
      limbs_(limb_count_ * entries) {}

Matrix::Matrix(const Lattice& lattice, size_t rows)
    : Matrix(lattice, rows * lattice.n, lattice.n) {}

Matrix Matrix::expand(const Lattice& lattice, const uint8_t* seed, bool transposed, size_t spare) {
  const size_t n = lattice.n;
  Matrix matrix(lattice, n + spare);
  Vector row(n);
  for (size_t i = 0; i < n; ++i) {
    expand_row(row.data(), i, seed, lattice);
    matrix.set(transposed ? i : i * n, transposed ? n : 1, row.data());
  }
  return matrix;
}

// Entry (i, j) is p[i - j], or -p[n + i - j] above the diagonal.
Matrix Matrix::negacyclic(const Lattice& lattice, const int64_t* polynomial) {
  const size_t n = lattice.n;
  const size_t backwards = SIZE_MAX;
  Matrix matrix(lattice, 2 * n, backwards);
  matrix.first_row_ = n - 1;
  Vector negated(n);
  for (size_t i = 0; i < n; ++i) negated[i] = lattice.ring.reduce(-polynomial[i]);
  matrix.set(n - 1, backwards, polynomial);
  matrix.set(2 * n - 1, backwards, negated.data());
  return matrix;
}

void Matrix::set_row(size_t row, const int64_t* residues) { set(row * n_, 1, residues); }

void Matrix::set(size_t first, size_t step, const int64_t* residues) {
  for (size_t i = 0, at = first; i < n_; ++i, at += step) {
    int64_t rest = ring_.centre(residues[i]);
    for (size_t limb = 0; limb < limb_count_; ++limb) {
      const auto low = static_cast<int16_t>(rest);
      limbs_[limb * entries_ + at] = low;
      rest = (rest - low) >> kLimbBits;
    }
  }
}

LongSum Matrix::dot(size_t row, const int16_t* small) const {
  LongSum sum;
  const size_t start = first_row_ + row * stride_;
  for (size_t limb = 0; limb < limb_count_; ++limb) {
    sum.add(short_dot(&limbs_[limb * entries_ + start], small, n_),
            int64_t{1} << (kLimbBits * limb));
  }
  return sum;
}

void expand_row(int64_t* out, size_t row, const uint8_t* seed, const Lattice& lattice) {
  Generator generator(seed, row);
  sample_residues(out, lattice.n, lattice.ring, generator);
}

void noisy_product(int64_t* out, size_t rows, const Matrix& matrix, const int16_t* small,
                   const Lattice& lattice, Generator& generator) {
  const SmallVector errors(rows, lattice, generator);
  for (size_t row = 0; row < rows; ++row) {
    LongSum sum = matrix.dot(row, small);
    sum.add(errors[row]);
    out[row] = lattice.ring.reduce(sum);
  }
}

}  // namespace cipherloom::lwe

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/modulus.h"
#include "math/words.h"

namespace cipherloom {

// The rows' magnitudes at one position sum to less than this.
constexpr uint64_t kRowMatrixBudget = uint64_t{12} << 30;

// One result: public factors in [0, p), one for each row, and an odd p.
struct MatrixLine {
  int32_t* out;
  const Modulus* p;
  std::vector<uint32_t> factors;
};

// Sets each line's out to the sum of row * factor, in (-2p, 2p), in constant time. The rows hold n
// words within 2^30, n a multiple of 16. An out may be one of the rows.
void multiply_row_matrix(std::span<const MatrixLine> lines, std::span<const int32_t* const> rows,
                         size_t n);

// A factor as both twins use it: centred, and in Montgomery form.
inline int32_t matrix_entry(uint32_t factor, const Modulus& p) {
  return words::centre(p.multiply(factor, p.montgomery_factor()), p.value());
}

}  // namespace cipherloom

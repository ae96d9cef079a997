#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/buffer.h"
#include "math/modulus.h"

namespace cipherloom {

// Many weighted sums of the same rows, modulo one prime. It works on a stretch of positions at a
// time, so that the rows are read from memory once and not once for each sum.
class ScalarMatrix {
 public:
  // Leaves weights 9 bits in each 32-bit sum.
  static constexpr size_t kMaxColumns = 256;

  // There are `columns` factors for each sum in turn. Small ones take less time,
  // unless they are secret.
  ScalarMatrix(std::span<const int64_t> factors, size_t columns, const Modulus& q, Secrecy secrecy);

  struct Sum {
    uint32_t* out;
    // Whether the sum also has a term of its own: what out holds, times `own_factor`.
    bool accumulates;
    uint32_t own_factor;
  };

  // No source is an output. The degree is a power of two from 8.
  void apply(std::span<const Sum> sums, std::span<const uint32_t* const> sources,
             size_t degree) const;

 private:
  void choose_limbs(std::span<const int32_t> weights, size_t columns, Secrecy secrecy);

  Modulus q_;
  size_t pairs_;
  unsigned half_bits_;
  // Weights are cut into signed limbs, so that no sum of halves times limbs overflows.
  unsigned limb_bits_ = 0;
  size_t limb_count_ = 1;
  // For each two sums and each limb, the weights that `sum_halves` takes.
  std::vector<uint32_t> weights_;
};

}  // namespace cipherloom

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/base_conversion.h"
#include "math/rows.h"
#include "rlwe/ring.h"

namespace cipherloom {

// Divides one polynomial by the product of its last primes, rounding to the nearest integer. Modulo
// each prime, the polynomial is a transformed row plus a correction: terms of coefficients that
// wait for a transform. The rounding joins those, and so needs no transform of its own.
class Rescaling {
 public:
  explicit Rescaling(Base dropped) : dropped_(dropped), remainder_(dropped) {}

  // Where dropped prime j's transformed row may be computed.
  uint32_t* scratch(size_t j) { return remainder_.scaled_row(j); }
  // First, for each dropped prime in order.
  void load(size_t j, const uint32_t* transformed, std::span<const ScaledRow> correction);

  // Then, for each prime that stays: this extends its correction,
  void add_rounding(std::vector<ScaledRow>& correction, const Modulus& q) const;
  // and this divides the sum of its row and the transformed correction, in place.
  void divide(uint32_t* sum, const Ntt& prime) const;

 private:
  Base dropped_;
  BaseConversion remainder_;
};

// Divides x by its primes from out's level up; the two don't overlap. A component with special
// rows, as in double_hoisting.h, is divided by P too.
void switch_modulus(Ciphertext out, const Ring& ring, ConstCiphertext x,
                    std::array<ConstRows, 2> special = {});

}  // namespace cipherloom

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "math/buffer.h"
#include "math/ntt.h"

namespace cipherloom {

// Distinct primes q_i, whose product is Q.
using Base = std::span<const Ntt>;

// Q mod m.
uint32_t product_modulo(Base base, const Modulus& m);

// Carries a polynomial x from its residues in a base to any other modulus (Halevi, Polyakov and
// Shoup, "An Improved RNS Variant of the BFV Homomorphic Encryption Scheme"). It holds the centred
// y_i = x * (Q / q_i)^-1 mod q_i, so that the sum of y_i * Q / q_i is x plus a small multiple of Q.
// That sum has mean 0 and variance Q^2 / 12 for each prime; `make_exact` removes the multiple.
class BaseConversion {
 public:
  explicit BaseConversion(Base base, Secrecy secrecy = Secrecy::kPublic);

  // Sets x = factor * row modulo prime i, from a transformed row.
  void load(size_t i, const uint32_t* transformed, uint32_t factor = 1);

  // For filling y_i directly, with values up to q_i in magnitude.
  uint32_t* scaled_row(size_t i) { return rows_[i]; }
  [[nodiscard]] const uint32_t* scaled_row(size_t i) const { return rows_[i]; }
  // (Q / q_i)^-1 mod q_i.
  [[nodiscard]] uint32_t scale(size_t i) const;

  // After all rows are loaded, makes x the representative in [-Q/2, Q/2]. Within 2^-40 Q of either
  // end it may take the other. Returns the greatest |x| / Q.
  double make_exact();
  // The multiples of Q that `make_exact` takes away.
  [[nodiscard]] const int32_t* multiples() const { return as_signed(rows_[base_.size()]); }

  // out = factor * x + addend (mod m), as coefficients in [0, m). The addend may be null.
  void emit(uint32_t* out, const Modulus& m, uint32_t factor = 1,
            const int32_t* addend = nullptr) const;

 private:
  Base base_;
  RowBuffer rows_;  // The y_i, and then the multiple of Q.
  bool exact_ = false;
};

}  // namespace cipherloom

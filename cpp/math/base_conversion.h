#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/buffer.h"
#include "math/ntt.h"
#include "math/rows.h"

namespace cipherloom {

// Distinct primes q_i, whose product is Q.
using Base = std::span<const Ntt>;

// Q mod m.
uint32_t product_modulo(Base base, const Modulus& m);
// 1 / Q mod m.
inline uint32_t inverse_modulo(Base base, const Modulus& m) {
  return m.invert(product_modulo(base, m));
}

// Carries a polynomial x from its residues in a base to any other modulus (Halevi, Polyakov and
// Shoup, "An Improved RNS Variant of the BFV Homomorphic Encryption Scheme"). It holds the centred
// y_i = x * (Q / q_i)^-1 mod q_i, so that the sum of y_i * Q / q_i is x plus a small multiple of Q.
// That sum has mean 0 and variance Q^2 / 12 for each prime; `make_exact` removes the multiple.
class BaseConversion {
 public:
  explicit BaseConversion(Base base, Secrecy secrecy = Secrecy::kPublic);
  // Loads a public polynomial whole.
  BaseConversion(Base base, ConstRows transformed);

  // Sets x = factor * row modulo prime i, from a transformed row.
  void load(size_t i, const uint32_t* transformed, uint32_t factor = 1);

  // For filling y_i directly, with centred values.
  uint32_t* scaled_row(size_t i) { return rows_[i]; }
  [[nodiscard]] const uint32_t* scaled_row(size_t i) const { return rows_[i]; }
  // (Q / q_i)^-1 mod q_i.
  [[nodiscard]] uint32_t scale(size_t i) const;

  // After all rows are loaded, makes x the representative in [-Q/2, Q/2]. Within 2^-40 Q of either
  // end it may take the other. Returns the greatest |x| / Q.
  double make_exact();
  // The multiples of Q that `make_exact` takes away.
  [[nodiscard]] const int32_t* multiples() const { return as_signed(rows_[base_.size()]); }

  // Rows whose sum is factor * x + addend (mod m). The addend may be null.
  [[nodiscard]] std::vector<ScaledRow> terms(const Modulus& m, uint32_t factor = 1,
                                             const int32_t* addend = nullptr) const;

  // The terms of addend - x / Q. Added to X / Q, where x = X mod Q, they make the division exact.
  [[nodiscard]] std::vector<ScaledRow> correction(const Modulus& m,
                                                  const int32_t* addend = nullptr) const {
    return terms(m, m.negate(inverse_modulo(base_, m)), addend);
  }

  // The sum of the terms, as coefficients in [0, m).
  void emit(uint32_t* out, const Modulus& m, uint32_t factor = 1,
            const int32_t* addend = nullptr) const;

  // Row j of out = factors[j] * x modulo target j, as coefficients in (-2p, 2p). It takes about
  // half as many multiplications as one target at a time. out may be the rows of this conversion.
  void emit_all(Rows out, Base targets, std::span<const uint32_t> factors) const;

 private:
  Base base_;
  RowBuffer rows_;  // The y_i, and then the multiple of Q.
  bool exact_ = false;
};

}  // namespace cipherloom

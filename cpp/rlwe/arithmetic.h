#pragma once

#include <cstdint>
#include <span>

#include "math/buffer.h"
#include "math/limbs.h"
#include "rlwe/ring.h"

// The linear operations that every ring scheme shares. Operands are at out's level, and out
// overlaps none of them, unless a comment says otherwise.
namespace cipherloom {

// out may be x or y.
void add(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext y);
void subtract(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext y);

// Adds a transformed polynomial to the phase. out may be x.
void add_to_phase(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstRows addend);

// Signed coefficients, made ready to multiply by: transformed and in Montgomery form.
void prepare_multiplicand(Rows out, Base base, Limbs coefficients);

struct PolynomialTerm {
  ConstCiphertext x;
  ConstRows multiplicand;
};
// Adds the sum to out if `accumulate` is set, and otherwise overwrites it.
void sum_polynomial_terms(Ciphertext out, const Ring& ring, std::span<const PolynomialTerm> terms,
                          bool accumulate = false);

struct ScalarTerm {
  ConstCiphertext x;
  int64_t factor;
};
void sum_scalar_terms(Ciphertext out, const Ring& ring, std::span<const ScalarTerm> terms);

// Divides x by its primes from out's level up, rounding to the nearest integer.
void switch_modulus(Ciphertext out, const Ring& ring, ConstCiphertext x);

}  // namespace cipherloom

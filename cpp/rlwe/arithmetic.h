#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "math/buffer.h"
#include "math/limbs.h"
#include "rlwe/ring.h"

// The operations that every ring scheme shares. Operands are at out's level, and out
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
  double factor;  // A whole number of any size.
};
void sum_scalar_terms(Ciphertext out, const Ring& ring, std::span<const ScalarTerm> terms);

using RowPair = std::array<const uint32_t*, 2>;

// 2^-32 times the coefficient of s^power in (x0 + x1 s)(y0 + y1 s).
void tensor_row(uint32_t* out, size_t power, RowPair x, RowPair y, const Ntt& prime);

// Divides x by its primes from out's level up, rounding to the nearest integer.
void switch_modulus(Ciphertext out, const Ring& ring, ConstCiphertext x);

}  // namespace cipherloom

#pragma once

#include <array>
#include <cstdint>

#include "math/buffer.h"
#include "math/limbs.h"
#include "rlwe/ring.h"

// The operations that every ring scheme shares. Operands are at out's level, and out overlaps none
// of them, unless a comment says otherwise.
namespace cipherloom {

// out may be x or y.
void add(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext y);
void subtract(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext y);

// Adds a transformed polynomial to the phase, in place.
void add_to_phase(Ciphertext x, const Ring& ring, ConstRows addend);

// Signed coefficients, made ready to multiply by: transformed and in Montgomery form.
void prepare_multiplicand(Rows out, Base base, Limbs coefficients);

void multiply_by_polynomial(Ciphertext out, const Ring& ring, ConstCiphertext x,
                            ConstRows multiplicand);
// The factor is a whole number of any size.
void multiply_by_scalar(Ciphertext out, const Ring& ring, ConstCiphertext x, double factor);

using RowPair = std::array<const uint32_t*, 2>;

// 2^-32 times the coefficient of s^power in (x0 + x1 s)(y0 + y1 s).
void tensor_row(uint32_t* out, size_t power, RowPair x, RowPair y, const Ntt& prime);

}  // namespace cipherloom

#pragma once

#include <cstddef>
#include <cstdint>

#include "rlwe/ring.h"
#include "schemes/gsw/gadget.h"

namespace cipherloom::gsw {

// Ciphertexts at kLevel that lie one after another.
template <typename Word>
struct CiphertextsView {
  RowView<Word> rows;

  CiphertextView<Word> operator[](size_t k) const { return {rows.from(2 * kLevel * k), kLevel}; }
  operator CiphertextsView<const Word>() const { return {rows}; }
};
using Ciphertexts = CiphertextsView<uint32_t>;
using ConstCiphertexts = CiphertextsView<const uint32_t>;

// A GSW matrix of m is two ciphertexts for each digit: first those whose phases are m times each
// place value, and then those with m * s times each.

// out = addend + digits(x) * matrix, whose phase gains m times that of x. The addend is none at
// level 0, and out may be x or the addend.
void external_product(Ciphertext out, const Ring& ring, Gadget gadget, ConstCiphertext x,
                      ConstCiphertexts matrix, ConstCiphertext addend = {});

// if_zero + bit * (if_one - if_zero). out may be either.
void select(Ciphertext out, const Ring& ring, Gadget gadget, ConstCiphertexts bit,
            ConstCiphertext if_zero, ConstCiphertext if_one);

// The sum of each ciphertext times the next n of these coefficients. The primes pass 2^15, and
// count is at least 1.
void weigh(Ciphertext out, const Ring& ring, ConstCiphertexts entries, const int16_t* coefficients,
           size_t count);

}  // namespace cipherloom::gsw

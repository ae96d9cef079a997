#pragma once

#include <cstddef>
#include <cstdint>

#include "math/base_conversion.h"
#include "math/buffer.h"

// Ring-GSW, after Khedr, Gulak and Vaikuntanathan, "SHIELD: Scalable Homomorphic Implementation of
// Encrypted Data-Classifiers".
namespace cipherloom::gsw {

// Q is the product of this many primes, so a coefficient fits one word.
constexpr size_t kLevel = 2;

// Digit i has the place value 2^(skipped_bits + i * base_bits). The digits reach the length of Q,
// and half the base is at most each prime.
struct Gadget {
  unsigned base_bits;
  unsigned digits;
  unsigned skipped_bits;

  [[nodiscard]] int64_t place_value(unsigned digit) const {
    return int64_t{1} << (skipped_bits + digit * base_bits);
  }
};

// Writes a row of signed words for each digit of a transformed polynomial. They are at most half
// the base in magnitude, and have mean 0 because they are a magnitude's digits times its sign.
void decompose(Rows out, Base base, Gadget gadget, ConstRows transformed);

}  // namespace cipherloom::gsw

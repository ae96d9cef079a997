#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "math/buffer.h"
#include "math/modulus.h"

// Garner's algorithm, in constant time and in integers alone. Rows hold centred signed words.
namespace cipherloom::ole {

// x = (x - digit) * factor mod p, centred, for odd p. Inputs are below 2^29 in magnitude, and n is
// a multiple of 4.
void remove_digit(int32_t* x, const int32_t* digit, uint32_t factor, size_t n, const Modulus& p);

// Turns residues modulo distinct odd primes into the digits of d_0 + d_1 q_0 + d_2 q_0 q_1 + ...
// Centred digits span exactly the integers of (-Q/2, Q/2).
void to_mixed_radix(Rows rows, std::span<const uint32_t> primes);

// A multiple of p in [2^30, 2^31], which makes any such difference a positive word.
inline uint32_t difference_offset(const Modulus& p) { return (1U << 31) / p.value() * p.value(); }

}  // namespace cipherloom::ole

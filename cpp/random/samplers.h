#pragma once

#include <cstddef>
#include <cstdint>

#include "math/modulus.h"
#include "random/generator.h"

// No branch or address depends on a sampled value. n is a multiple of 32.
namespace cipherloom {

// -1, 0 and 1, each with probability within 2^-64 of a third.
void sample_ternary(int32_t* out, size_t n, Generator& generator);

// The centred binomial distribution on [-21, 21], whose deviation is sqrt(10.5) = 3.24.
void sample_error(int32_t* out, size_t n, Generator& generator);

// Exactly uniform on [0, p): successive words, cut to p's bit length, that are below p. Its time
// shows only which words were thrown away. Stored seeds depend on this rule.
void sample_uniform(uint32_t* out, size_t n, const Modulus& p, Generator& generator);

// Uniform on [-2^bits, 2^bits), as the bits / 30 + 1 rows of math/limbs.h.
void sample_wide(int32_t* out, size_t n, unsigned bits, Generator& generator);

// Uniform modulo p, except that the values of each group sum to zero. groups[i] is public, and is
// -1 for a value in no group.
void sample_shares_of_zero(uint32_t* out, const int32_t* groups, size_t n, const Modulus& p,
                           Generator& generator);

}  // namespace cipherloom

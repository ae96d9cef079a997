#pragma once

#include <cstdint>
#include <span>

#include "math/buffer.h"
#include "math/limbs.h"
#include "random/generator.h"
#include "schemes/bfv/plain_space.h"

// Between plaintexts and the users' values, which are whole doubles in [0, t) for t <= 2^40. No
// branch or address depends on a value.
namespace cipherloom::ole {

// The plaintext of values + t * mask, as the space's rows of limbs. Only a space below 2^30 may
// have a modulus other than t, or a mask.
void encode_values(int32_t* out, const bfv::PlainSpace& space, std::span<const double> values,
                   int64_t t, Limbs mask);

// The sum of digit_i * radix_0 * ... * radix_(i-1), modulo t. There is a row of signed digits, and
// a radix of at most 2^30, for each of up to eight places.
void join_digits(double* out, ConstRows digits, std::span<const uint32_t> radices, int64_t t);

// Exactly uniform: successive 64-bit words, cut to the length of t - 1, that are below t. Its time
// shows only which words were thrown away. Tickets depend on this rule.
void sample_values(std::span<double> out, int64_t t, Generator& generator);

}  // namespace cipherloom::ole

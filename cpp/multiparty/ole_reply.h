#pragma once

#include <cstdint>

#include "rlwe/compression.h"
#include "rlwe/ring.h"
#include "schemes/bfv/plain_space.h"

// The sender's step of oblivious linear evaluation: de Castro, "Practical Homomorphic Encryption
// Implementations & Applications", protocol 1.
namespace cipherloom::ole {

// The sender's inputs, as the centred coefficients that `PlainSpace::encode` gives.
struct Line {
  const int32_t* alpha;
  const int32_t* beta;
};

// Writes x * alpha + beta + zero in the format of `compress`, with up to 56 kept bits. `zero` is a
// public-key encryption of zero that no other reply uses, at x's level or above. The rounding is
// right however near a tie is, because privacy counts the coefficients that noise can carry over
// one.
void write_reply(uint8_t* out, const Ring& ring, const bfv::PlainSpace& space, ConstCiphertext x,
                 Line line, ConstCiphertext zero, KeptBits bits);

}  // namespace cipherloom::ole

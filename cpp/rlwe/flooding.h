#pragma once

#include "random/generator.h"
#include "rlwe/ring.h"

namespace cipherloom {

// x plus a fresh public-key encryption of noise that is uniform in [-2^bits, 2^bits). The
// encryption hides how c1 came about, and the noise drowns x's own. out doesn't overlap x.
void flood(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext public_key,
           unsigned bits, Generator& randomness);

}  // namespace cipherloom

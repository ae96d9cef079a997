#pragma once

#include <cstdint>

#include "rlwe/encryption.h"
#include "rlwe/ring.h"

namespace cipherloom {

// The coefficients of [factor * phase]_Q / Q, in [-1/2, 1/2], to full precision however small they
// are. The factor is below 2^63.
void phase_fractions(double* out, const Ring& ring, const SecretKey& key, ConstCiphertext x,
                     uint64_t factor);

}  // namespace cipherloom

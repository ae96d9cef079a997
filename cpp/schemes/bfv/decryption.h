#pragma once

#include <cstdint>

#include "rlwe/encryption.h"
#include "rlwe/ring.h"
#include "schemes/bfv/plain_space.h"

// With phase v, t * v / Q is the plaintext plus the invariant noise, [t * v]_Q / Q.
namespace cipherloom::bfv {

// Writes the centred values. False if a coefficient's noise passes 1/4: no accepted prediction
// allows that, and noise that has wrapped around is spread over all of (-1/2, 1/2).
[[nodiscard]] bool decrypt(int32_t* values, const Ring& ring, const PlainSpace& space,
                           const SecretKey& key, ConstCiphertext x);

// The greatest invariant noise of a coefficient, to full precision however small it is.
double measure_noise(const Ring& ring, const PlainSpace& space, const SecretKey& key,
                     ConstCiphertext x);

}  // namespace cipherloom::bfv

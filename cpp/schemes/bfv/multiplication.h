#pragma once

#include "math/base_conversion.h"
#include "rlwe/ring.h"
#include "rlwe/switching_key.h"
#include "schemes/bfv/plain_space.h"

namespace cipherloom::bfv {

// The relinearized product, after Kim, Polyakov and Zucca, "Revisiting Homomorphic Encryption
// Schemes for Finite Fields": y is switched to an auxiliary modulus B about as large as Q, the
// tensor product is taken modulo QB, and scaling it by t / B lands modulo Q.
//
// `auxiliary` has at least as many primes as the level, none of which divides Q. x and y are at
// out's level, and out overlaps neither.
void multiply(Ciphertext out, const Ring& ring, Base auxiliary, const PlainSpace& space,
              ConstCiphertext x, ConstCiphertext y, const SwitchingKey& relinearization_key);

}  // namespace cipherloom::bfv

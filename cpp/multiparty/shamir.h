#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "math/base_conversion.h"
#include "math/buffer.h"

// Shamir's sharing of a polynomial, residue by residue, as in Mouchet, Bertrand and Hubaux, "An
// Efficient Threshold Access-Structure for RLWE-Based Multiparty Homomorphic Encryption". Party j
// has the point j + 1, which is below every prime.
namespace cipherloom::multiparty {

// Writes each party's share in turn. Any `threshold` of them determine the secret, and fewer tell
// nothing of it. The seed is secret.
void deal(Rows out, Base base, ConstRows secret, size_t threshold, size_t parties,
          const uint8_t* seed);

// The secret is the sum of the shares of distinct `members`, each times this factor.
uint32_t lagrange_factor(uint32_t party, std::span<const uint32_t> members, const Modulus& q);

}  // namespace cipherloom::multiparty

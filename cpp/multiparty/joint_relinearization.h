#pragma once

#include "random/generator.h"
#include "rlwe/encryption.h"
#include "rlwe/ring.h"

// The relinearization key of s = the sum of all parties' s_i, after Mouchet, Troncoso-Pastoriza,
// Bossuat and Hubaux, "Multiparty Homomorphic Encryption from Ring-Learning-with-Errors". Each
// party's ephemeral u_i keeps one message from cancelling another, which would reveal s_i.
//
// Polynomials are transformed, modulo all primes. With g the gadget times P, the key is the sum of
// the second messages b, and its mask the sum of the h1: b + h1 s = g s^2 + s e0 + u e1 + e2.
namespace cipherloom::multiparty {

struct RelinearizationSecrets {
  const SecretKey& share;
  const SecretKey& ephemeral;
};

// Writes h0 = -u_i a + g s_i + e for each digit, then h1 = s_i a + e for each. Every digit has its
// own a, from the seed that all parties share.
void start_relinearization(Rows out, const Ring& ring, RelinearizationSecrets secrets,
                           const uint8_t* mask_seed, Generator& randomness);

// From the sums of those, writes b = s_i h0 + (u_i - s_i) h1 + e for each digit.
void finish_relinearization(Rows out, const Ring& ring, RelinearizationSecrets secrets,
                            ConstRows sums, Generator& randomness);

}  // namespace cipherloom::multiparty

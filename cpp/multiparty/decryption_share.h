#pragma once

#include <cstdint>
#include <span>

#include "math/base_conversion.h"
#include "math/buffer.h"
#include "random/generator.h"

namespace cipherloom::multiparty {

// One party's part of a joint secret, transformed and in Montgomery form.
struct KeyShare {
  ConstRows rows;
  uint32_t party;
  // Those who decrypt, if the rows are a Shamir share; empty if they are a summand of the secret.
  std::span<const uint32_t> members;
};

// out = c1 times the party's summand, plus noise that is uniform in [-2^flood_bits, 2^flood_bits).
// With c0, the shares of all who decrypt sum to the phase.
void decryption_share(Rows out, Base base, ConstRows c1, const KeyShare& key, unsigned flood_bits,
                      Generator& randomness);

// Adds or subtracts the uniform polynomial of a seed. One party adds what another subtracts, so
// that shares tell nothing until all are there.
void add_pad(Rows share, Base base, const uint8_t* seed, bool subtracts);

}  // namespace cipherloom::multiparty

#pragma once

#include <span>

#include "schemes/paillier/keys.h"

namespace cipherloom::paillier {

constexpr size_t kHashBits = 61;

// The filtering step of Bian's SNBF (algorithm 6 of his thesis). Ciphertext j of the query holds
// bit j of a hash in each slot, and `ones` is the plaintext with 1 in every slot. For each of the
// filter's hashes, writes a ciphertext whose slots hold weight * (the bits that are equal).
// Weights are not zero. False if a ciphertext shares a factor with n.
//
// Branches and addresses depend on the filter, which the recipient learns anyway.
bool match_variable_time(uint8_t* out, const PublicKey& key, const uint8_t* query,
                         const uint8_t* ones, std::span<const uint64_t> hashes,
                         const int32_t* weights);

}  // namespace cipherloom::paillier

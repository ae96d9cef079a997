#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "math/residues.h"
#include "multiparty/ot_extension.h"

// Additive shares of a receiver's bit times a sender's residue, from one transfer (Gilboa, "Two
// Party RSA Key Generation"). Each step adds to the party's sums. Bits are 0 or 1, and the
// transfers are the fewest chunks that cover them.
namespace cipherloom::ot {

inline size_t offer_bytes(const Residues& ring) { return (ring.bits() + 7) / 8; }

void choose_factors(uint32_t* corrections, std::span<int64_t> sums, const Keys& receiver,
                    uint32_t first_chunk, const int64_t* bits, const Residues& ring);

void offer_factors(uint8_t* offers, std::span<int64_t> sums, const Keys& sender,
                   uint32_t first_chunk, const uint32_t* corrections, const int64_t* factors,
                   const Residues& ring);

// Any bytes are valid.
void take_offers(std::span<int64_t> sums, const uint8_t* offers, const int64_t* bits,
                 const Residues& ring);

}  // namespace cipherloom::ot

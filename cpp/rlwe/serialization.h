#pragma once

#include <cstddef>
#include <cstdint>

#include "rlwe/ring.h"

// A ciphertext travels as packed c0, followed by packed c1 or by the seed that c1 came from.
namespace cipherloom {

size_t ciphertext_bytes(const Ring& ring, size_t level, bool seeded);

// mask_seed is null unless c1 is its expansion.
void pack_ciphertext(uint8_t* out, const Ring& ring, ConstCiphertext x, const uint8_t* mask_seed);

// False if a residue is out of range.
[[nodiscard]] bool unpack_ciphertext(Ciphertext out, const Ring& ring, const uint8_t* bytes,
                                     bool seeded);

}  // namespace cipherloom

#pragma once

#include <cstddef>
#include <cstdint>

#include "math/base_conversion.h"
#include "math/buffer.h"

// Rows as bytes: each residue takes its prime's bit length, least significant bit first. The degree
// is a multiple of 32, so every row ends on a word.
namespace cipherloom {

size_t packed_bytes(Base base);

// Returns the end of what it wrote.
uint8_t* pack_rows(uint8_t* out, ConstRows rows, Base base);

// False if a residue isn't below its prime. For public data only.
[[nodiscard]] bool unpack_rows(Rows out, const uint8_t* bytes, Base base);

}  // namespace cipherloom

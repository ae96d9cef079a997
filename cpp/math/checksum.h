#pragma once

#include <cstdint>
#include <span>

namespace cipherloom {

// CRC-32 as in zlib, continued from the checksum of the bytes before (0 at the start). It looks
// the bytes up in tables, so it is for public data.
uint32_t crc32(uint32_t previous, std::span<const uint8_t> bytes);

// The same value, with no branch or address that depends on the bytes.
uint32_t crc32_of_secret(uint32_t previous, std::span<const uint8_t> bytes);

}  // namespace cipherloom

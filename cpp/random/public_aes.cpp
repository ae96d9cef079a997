#include "random/public_aes.h"

#include <bit>
#include <cstddef>
#include <cstring>

namespace cipherloom {
namespace {

// Times x in GF(2^8).
constexpr uint32_t twice(uint32_t byte) { return (byte << 1) ^ ((byte >> 7) * 0x11b); }

// FIPS 197, section 5.1.1: the inverse in the field, then an affine map.
constexpr auto kSubstitution = [] {
  std::array<uint8_t, 255> powers_of_three{1};
  for (size_t i = 1; i < 255; ++i) {
    powers_of_three[i] =
        static_cast<uint8_t>(powers_of_three[i - 1] ^ twice(powers_of_three[i - 1]));
  }
  std::array<uint8_t, 256> table{};
  table.fill(0x63);
  for (size_t i = 0; i < 255; ++i) {
    const uint8_t inverse = powers_of_three[(255 - i) % 255];
    for (int shift = 0; shift < 5; ++shift) table[powers_of_three[i]] ^= std::rotl(inverse, shift);
  }
  return table;
}();

// What a byte in the top row adds to its column, through SubBytes and MixColumns.
constexpr auto kMixed = [] {
  std::array<uint32_t, 256> table{};
  for (size_t i = 0; i < 256; ++i) {
    const uint32_t s = kSubstitution[i];
    table[i] = twice(s) | (s << 8) | (s << 16) | ((twice(s) ^ s) << 24);
  }
  return table;
}();

// ShiftRows, a look-up of each byte, and AddRoundKey.
template <typename Table>
[[gnu::always_inline]] inline PublicAes::Block round(const PublicAes::Block& in, const Table& table,
                                                     PublicAes::Block key) {
#pragma clang loop unroll(full)
  for (size_t column = 0; column < 4; ++column) {
#pragma clang loop unroll(full)
    for (size_t row = 0; row < 4; ++row) {
      const uint32_t entry = table[(in[(column + row) % 4] >> (8 * row)) & 0xff];
      key[column] ^= std::rotl(entry, static_cast<int>(8 * row));
    }
  }
  return key;
}

}  // namespace

PublicAes::PublicAes(const uint8_t* key) {
  std::memcpy(round_keys_[0].data(), key, sizeof(Block));
  for (uint32_t i = 1, constant = 1; i <= kRounds; ++i, constant = twice(constant)) {
    const Block& previous = round_keys_[i - 1];
    const uint32_t rotated = std::rotr(previous[3], 8);
    uint32_t word = constant;
    for (unsigned shift = 0; shift < 32; shift += 8) {
      word ^= uint32_t{kSubstitution[(rotated >> shift) & 0xff]} << shift;
    }
    for (size_t column = 0; column < 4; ++column) round_keys_[i][column] = word ^= previous[column];
  }
}

PublicAes::Block PublicAes::encrypt_variable_time(Block block) const {
  for (size_t column = 0; column < 4; ++column) block[column] ^= round_keys_[0][column];
#pragma clang loop unroll(disable)
  for (size_t i = 1; i < kRounds; ++i) block = round(block, kMixed, round_keys_[i]);
  return round(block, kSubstitution, round_keys_[kRounds]);
}

}  // namespace cipherloom

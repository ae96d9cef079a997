#include "math/checksum.h"

#include <array>
#include <cstring>

#include "math/words.h"

namespace cipherloom {
namespace {

uint32_t shift_out_byte(uint32_t state) {
  constexpr uint32_t kReflectedPolynomial = 0xEDB88320;
  for (int bit = 0; bit < 8; ++bit) {
    state = (state >> 1) ^ (kReflectedPolynomial & words::sign_mask(state << 31));
  }
  return state;
}

// Entry [k][b] is the effect of byte b when 7 - k more bytes follow it.
using Table = std::array<uint32_t, 256>;
using Tables = std::array<Table, 8>;

Tables make_tables() {
  Tables tables{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    uint32_t state = byte;
    for (size_t k = tables.size(); k-- > 0;) tables[k][byte] = state = shift_out_byte(state);
  }
  return tables;
}

template <typename LookUp>
uint32_t by_blocks(uint32_t previous, std::span<const uint8_t> bytes, LookUp look_up) {
  static const Tables tables = make_tables();
  uint32_t state = ~previous;
  for (; bytes.size() >= 8; bytes = bytes.subspan(8)) {
    uint64_t block = 0;
    std::memcpy(&block, bytes.data(), 8);
    block ^= state;
    state = 0;
    for (size_t k = 0; k < 8; ++k) state ^= look_up(tables[k], (block >> (8 * k)) & 0xFF);
  }
  for (const uint8_t byte : bytes) state = shift_out_byte(state ^ byte);
  return ~state;
}

}  // namespace

uint32_t crc32(uint32_t previous, std::span<const uint8_t> bytes) {
  return by_blocks(previous, bytes, [](const Table& table, uint32_t byte) { return table[byte]; });
}

// A table is linear, so its entries for single bits give the others, with no address from a secret.
uint32_t crc32_of_secret(uint32_t previous, std::span<const uint8_t> bytes) {
  return by_blocks(previous, bytes, [](const Table& table, uint32_t byte) {
    uint32_t effect = 0;
    for (unsigned bit = 0; bit < 8; ++bit)
      effect ^= table[1U << bit] & words::sign_mask(byte << (31 - bit));
    return effect;
  });
}

}  // namespace cipherloom

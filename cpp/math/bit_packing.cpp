#include "math/bit_packing.h"

#include <bit>
#include <cstring>

namespace cipherloom {

static_assert(std::endian::native == std::endian::little);

size_t packed_bytes(Base base) {
  size_t bytes = 0;
  for (const Ntt& prime : base) bytes += prime.degree() / 8 * prime.modulus().bits();
  return bytes;
}

uint8_t* pack_rows(uint8_t* out, ConstRows rows, Base base) {
  for (size_t i = 0; i < base.size(); ++i) {
    const unsigned bits = base[i].modulus().bits();
    const uint32_t* row = rows[i];
    uint64_t pending = 0;
    unsigned pending_bits = 0;  // Below 32 between residues.
    for (size_t j = 0; j < rows.degree; ++j) {
      pending |= uint64_t{row[j]} << pending_bits;
      pending_bits += bits;
      if (pending_bits >= 32) {
        std::memcpy(out, &pending, 4);
        out += 4;
        pending >>= 32;
        pending_bits -= 32;
      }
    }
  }
  return out;
}

bool unpack_rows(Rows out, const uint8_t* bytes, Base base) {
  uint32_t too_large = 0;
  for (size_t i = 0; i < base.size(); ++i) {
    const unsigned bits = base[i].modulus().bits();
    const uint32_t largest = base[i].modulus().value() - 1;
    uint32_t* row = out[i];
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t j = 0; j < out.degree; ++j) {
      if (pending_bits < bits) {
        uint32_t word = 0;
        std::memcpy(&word, bytes, 4);
        bytes += 4;
        pending |= uint64_t{word} << pending_bits;
        pending_bits += 32;
      }
      row[j] = static_cast<uint32_t>(pending) & ((1U << bits) - 1);
      too_large |= largest - row[j];
      pending >>= bits;
      pending_bits -= bits;
    }
  }
  return too_large >> 31 == 0;
}

}  // namespace cipherloom

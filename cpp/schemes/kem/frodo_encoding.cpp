#include "schemes/kem/frodo_encoding.h"

#include "schemes/kem/frodo_kernels.h"

namespace cipherloom::frodo {

void pack(uint8_t* out, const uint16_t* entries, size_t count, unsigned modulus_bits) {
  const uint32_t mask = (1U << modulus_bits) - 1;
  uint32_t pending = 0;
  unsigned pending_bits = 0;
  for (size_t i = 0; i < count; ++i) {
    pending = (pending << modulus_bits) | (entries[i] & mask);
    for (pending_bits += modulus_bits; pending_bits >= 8; pending_bits -= 8) {
      *out++ = static_cast<uint8_t>(pending >> (pending_bits - 8));
    }
  }
}

void unpack(uint16_t* out, const uint8_t* bytes, size_t count, unsigned modulus_bits) {
  const uint32_t mask = (1U << modulus_bits) - 1;
  uint32_t pending = 0;
  unsigned pending_bits = 0;
  for (size_t i = 0; i < count; ++i) {
    for (; pending_bits < modulus_bits; pending_bits += 8) pending = (pending << 8) | *bytes++;
    pending_bits -= modulus_bits;
    out[i] = static_cast<uint16_t>((pending >> pending_bits) & mask);
  }
}

// A row of eight entries takes `message_bits` whole bytes, least significant bit first.
void add_message(uint16_t* matrix, const uint8_t* message, unsigned message_bits,
                 unsigned modulus_bits) {
  const uint32_t mask = (1U << message_bits) - 1;
  for (size_t i = 0; i < kSide; ++i) {
    uint32_t row = 0;
    for (size_t j = 0; j < message_bits; ++j) row |= uint32_t{*message++} << (8 * j);
    for (size_t j = 0; j < kSide; ++j, row >>= message_bits) {
      *matrix++ += static_cast<uint16_t>((row & mask) << (modulus_bits - message_bits));
    }
  }
}

void decode_message(uint8_t* message, const uint16_t* matrix, unsigned message_bits,
                    unsigned modulus_bits) {
  const uint32_t mask = (1U << message_bits) - 1;
  const unsigned dropped = modulus_bits - message_bits;
  for (size_t i = 0; i < kSide; ++i) {
    uint32_t row = 0;
    for (size_t j = 0; j < kSide; ++j) {
      row |= (((*matrix++ + (1U << (dropped - 1))) >> dropped) & mask) << (j * message_bits);
    }
    for (size_t j = 0; j < message_bits; ++j, row >>= 8) *message++ = static_cast<uint8_t>(row);
  }
}

}  // namespace cipherloom::frodo

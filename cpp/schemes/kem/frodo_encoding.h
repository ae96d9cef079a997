#pragma once

#include <cstddef>
#include <cstdint>

// FrodoKEM's Pack, Unpack, Encode and Decode, for the modulus 2^modulus_bits <= 2^16. No branch or
// address depends on an entry.
namespace cipherloom::frodo {

// The low bits of each entry, most significant first. The count is a multiple of 8.
void pack(uint8_t* out, const uint16_t* entries, size_t count, unsigned modulus_bits);
void unpack(uint16_t* out, const uint8_t* bytes, size_t count, unsigned modulus_bits);

// Adds `message_bits` of the message to the top of each entry of an 8 x 8 matrix.
void add_message(uint16_t* matrix, const uint8_t* message, unsigned message_bits,
                 unsigned modulus_bits);

// Rounds each entry to its top bits.
void decode_message(uint8_t* message, const uint16_t* matrix, unsigned message_bits,
                    unsigned modulus_bits);

}  // namespace cipherloom::frodo

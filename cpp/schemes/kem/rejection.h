#pragma once

#include <cstddef>
#include <cstdint>

#include "math/words.h"

namespace cipherloom {

// Implicit rejection: replaces `key` with `fallback` unless the ciphertext is the expected one.
// Neither the time nor an address shows which happened.
inline void reject_unless_equal(uint8_t* key, const uint8_t* fallback, size_t key_bytes,
                                const uint8_t* ciphertext, const uint8_t* expected,
                                size_t ciphertext_bytes) {
  uint32_t difference = 0;
  for (size_t i = 0; i < ciphertext_bytes; ++i) {
    difference |= static_cast<uint32_t>(ciphertext[i] ^ expected[i]);
  }
  // The optimizer must not learn that only "zero or not" matters, or it could stop the loop early.
  asm("" : "+r"(difference));
  const uint32_t rejects = words::sign_mask(0U - difference);
  for (size_t i = 0; i < key_bytes; ++i)
    key[i] ^= static_cast<uint8_t>(rejects & (key[i] ^ fallback[i]));
}

}  // namespace cipherloom

#pragma once

#include <cstddef>
#include <cstdint>

#include "schemes/kem/newhope_ring.h"

namespace cipherloom::newhope {

// NewHope-CPA-KEM and NewHope-CCA-KEM, version 1.1. Only the latter has the parts in brackets:
//   public key  b || seed of a
//   secret key  s [|| public key || its hash || rejection secret]
//   ciphertext  u || compressed v [|| confirmation hash]
class Kem {
 public:
  Kem(size_t n, bool cca) : ring_(n), cca_(cca) {}

  // The randomness is a seed [|| the rejection secret].
  void generate_keys(uint8_t* public_key, uint8_t* secret_key, const uint8_t* randomness) const;

  void encapsulate(uint8_t* ciphertext, uint8_t* shared_secret, const uint8_t* public_key,
                   const uint8_t* randomness) const;

  void decapsulate(uint8_t* shared_secret, const uint8_t* ciphertext,
                   const uint8_t* secret_key) const;

 private:
  [[nodiscard]] size_t public_key_bytes() const { return ring_.packed_bytes() + kSymmetricBytes; }
  [[nodiscard]] size_t confirmation_offset() const {
    return ring_.packed_bytes() + ring_.compressed_bytes();
  }
  [[nodiscard]] size_t cca_ciphertext_bytes() const {
    return confirmation_offset() + kSymmetricBytes;
  }

  void encrypt(uint8_t* ciphertext, const uint8_t* public_key, const uint8_t* message,
               const uint8_t* coins) const;
  void decrypt(uint8_t* message, const uint8_t* ciphertext, const uint8_t* secret_key) const;
  // The CCA ciphertext and the key that a message determines.
  void encrypt_confirmed(uint8_t* ciphertext, uint8_t* key, const uint8_t* public_key,
                         const uint8_t* public_key_hash, const uint8_t* message) const;
  void bind_key(uint8_t* shared_secret, const uint8_t* key, const uint8_t* ciphertext) const;

  Ring ring_;
  bool cca_;
};

}  // namespace cipherloom::newhope

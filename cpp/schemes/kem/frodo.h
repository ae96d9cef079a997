#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "random/shake.h"
#include "schemes/kem/frodo_kernels.h"
#include "schemes/kem/frodo_matrix.h"

namespace cipherloom::frodo {

// FrodoKEM, and eFrodoKEM without the salt, with the specification's names and byte strings:
//   public key  seedA || B
//   secret key  s || public key || S^T || pkh
//   ciphertext  B' || C || salt
class Kem {
 public:
  // n is 640, 976 or 1344.
  Kem(size_t n, Expansion expansion, bool salted);

  // The randomness is s || seedSE || z.
  void generate_keys(uint8_t* public_key, uint8_t* secret_key, const uint8_t* randomness) const;

  // The randomness is u || salt.
  void encapsulate(uint8_t* ciphertext, uint8_t* shared_secret, const uint8_t* public_key,
                   const uint8_t* randomness) const;

  void decapsulate(uint8_t* shared_secret, const uint8_t* ciphertext,
                   const uint8_t* secret_key) const;

 private:
  struct Level {
    unsigned modulus_bits;
    // In each entry of C.
    unsigned message_bits;
    ShakeRate rate;
    std::span<const uint16_t> thresholds;
  };

  static Level level_of(size_t n);

  // Of s, u, k, pkh and the shared secret.
  [[nodiscard]] size_t secret_bytes() const { return kSide * level_.message_bits; }
  [[nodiscard]] size_t salt_bytes() const { return salted_ ? 2 * secret_bytes() : 0; }
  [[nodiscard]] size_t error_seed_bytes() const { return (salted_ ? 2 : 1) * secret_bytes(); }
  // Of B, B' and S.
  [[nodiscard]] size_t entries() const { return kSide * n_; }
  [[nodiscard]] size_t packed_bytes(size_t count) const { return count / 8 * level_.modulus_bits; }
  [[nodiscard]] size_t public_key_bytes() const {
    return kMatrixSeedBytes + packed_bytes(entries());
  }
  [[nodiscard]] size_t salt_offset() const { return packed_bytes(entries() + kSide * kSide); }
  [[nodiscard]] size_t ciphertext_bytes() const { return salt_offset() + salt_bytes(); }

  void hash(uint8_t* out, std::initializer_list<Bytes> parts) const;
  void sample(std::span<uint16_t> out, uint8_t domain, const uint8_t* seed) const;
  // The ciphertext and the key k that a message u and a salt determine.
  void encrypt(uint8_t* ciphertext, uint8_t* key, const uint8_t* public_key,
               const uint8_t* public_key_hash, const uint8_t* message, const uint8_t* salt) const;
  void decrypt(uint8_t* message, const uint8_t* ciphertext, const uint8_t* secret_matrix) const;

  size_t n_;
  Expansion expansion_;
  bool salted_;
  Level level_;
};

}  // namespace cipherloom::frodo

#include <optional>
#include <vector>

#include "math/embedding.h"
#include "rlwe/arithmetic.h"
#include "rlwe/ciphertext_norm.h"
#include "rlwe/compression.h"
#include "rlwe/encryption.h"
#include "rlwe/key_switching.h"
#include "rlwe/modulus_switching.h"
#include "rlwe/phase.h"
#include "rlwe/serialization.h"
#include "wasm/boundary.h"

namespace cipherloom {

CIPHERLOOM_EXPORT(ring_create)
Object* ring_create(size_t degree, const uint32_t* primes, size_t prime_count, size_t top_level,
                    size_t primes_per_group, size_t digits_per_group) {
  return new Handle<Ring>(degree, std::span(primes, prime_count), top_level,
                          DigitShape{primes_per_group, digits_per_group});
}

CIPHERLOOM_EXPORT(secret_key_create)
Object* secret_key_create(RingHandle ring, const uint8_t* seed) {
  RowBuffer coefficients = expand_secret(ring->value.degree(), seed);
  return new Handle<SecretKey>(ring->value, as_signed(coefficients[0]));
}

// Whether the canonical norm of the seed's secret is at most the limit. The norm stays in here.
CIPHERLOOM_EXPORT(secret_is_within)
bool secret_is_within(const Handle<Embedding>* embedding, const uint8_t* seed, double limit) {
  RowBuffer coefficients = expand_secret(2 * embedding->value.size(), seed);
  return embedding->value.norm(as_signed(coefficients[0])) <= limit;
}

CIPHERLOOM_EXPORT(public_key_generate)
void public_key_generate(uint32_t* out, RingHandle ring, const Handle<SecretKey>* secret,
                         const uint8_t* mask_seed, const uint8_t* noise_seed) {
  Generator randomness(noise_seed);
  encrypt_with_secret(view(out, ring, ring->value.top_level()), ring->value, secret->value, {},
                      mask_seed, randomness);
}

// These two put integers of any width into the phase as they are. Without limbs, they encrypt zero.
CIPHERLOOM_EXPORT(rlwe_encrypt_secret)
void rlwe_encrypt_secret(uint32_t* out, RingHandle ring, size_t level, const int32_t* limbs,
                         size_t limb_count, const Handle<SecretKey>* secret,
                         const uint8_t* mask_seed, const uint8_t* noise_seed) {
  Generator randomness(noise_seed);
  encrypt_with_secret(view(out, ring, level), ring->value, secret->value, {{limbs, limb_count}},
                      mask_seed, randomness);
}

CIPHERLOOM_EXPORT(rlwe_encrypt_public)
void rlwe_encrypt_public(uint32_t* out, RingHandle ring, size_t level, const uint32_t* public_key,
                         const int32_t* limbs, size_t limb_count, const uint8_t* seed) {
  Generator randomness(seed);
  encrypt_with_public(view(out, ring, level), ring->value,
                      view(public_key, ring, ring->value.top_level()), {{limbs, limb_count}},
                      randomness);
}

// The first coefficient of the phase over Q, in [-1/2, 1/2]: the decryption of an LWE sample.
CIPHERLOOM_EXPORT(first_phase_fraction)
double first_phase_fraction(RingHandle ring, size_t level, const uint32_t* x,
                            const Handle<SecretKey>* secret) {
  SecretVector<double> fractions(ring->value.degree());
  phase_fractions(fractions.data(), ring->value, secret->value, view(x, ring, level), 1);
  return fractions[0];
}

CIPHERLOOM_EXPORT(switching_key_generate)
void switching_key_generate(uint8_t* out, RingHandle ring, const Handle<SecretKey>* secret,
                            uint32_t element, const uint8_t* mask_seed, const uint8_t* noise_seed) {
  Generator randomness(noise_seed);
  generate_switching_key(out, ring->value, secret->value, element, mask_seed, randomness);
}

// Null if the bytes are malformed.
CIPHERLOOM_EXPORT(switching_key_create)
Object* switching_key_create(RingHandle ring, uint32_t element, const uint8_t* bytes, bool seeded) {
  std::optional<SwitchingKey> key = SwitchingKey::unpack(ring->value, element, bytes, seeded);
  return key ? new Handle<SwitchingKey>(std::move(*key)) : nullptr;
}

CIPHERLOOM_EXPORT(ciphertext_pack)
void ciphertext_pack(uint8_t* out, RingHandle ring, size_t level, const uint32_t* x,
                     const uint8_t* mask_seed) {
  pack_ciphertext(out, ring->value, view(x, ring, level), mask_seed);
}

CIPHERLOOM_EXPORT(ciphertext_unpack)
bool ciphertext_unpack(uint32_t* out, RingHandle ring, size_t level, const uint8_t* bytes,
                       bool seeded) {
  return unpack_ciphertext(view(out, ring, level), ring->value, bytes, seeded);
}

CIPHERLOOM_EXPORT(ciphertext_compress)
void ciphertext_compress(uint8_t* out, RingHandle ring, size_t level, const uint32_t* x,
                         unsigned body_bits, unsigned mask_bits) {
  compress(out, ring->value, view(x, ring, level), {body_bits, mask_bits});
}

CIPHERLOOM_EXPORT(ciphertext_decompress)
void ciphertext_decompress(uint32_t* out, RingHandle ring, size_t level, const uint8_t* bytes,
                           unsigned body_bits, unsigned mask_bits) {
  decompress(view(out, ring, level), ring->value, bytes, {body_bits, mask_bits});
}

CIPHERLOOM_EXPORT(ciphertext_measure_norm)
double ciphertext_measure_norm(RingHandle ring, const Handle<Embedding>* embedding, size_t level,
                               const uint32_t* x) {
  return ciphertext_norm(ring->value, embedding->value, view(x, ring, level));
}

// In place.
CIPHERLOOM_EXPORT(ciphertext_add)
void ciphertext_add(uint32_t* x, RingHandle ring, size_t level, const uint32_t* y, bool subtracts) {
  const Ciphertext out = view(x, ring, level);
  (subtracts ? subtract : add)(out, ring->value, out, view(y, ring, level));
}

CIPHERLOOM_EXPORT(ciphertext_scale)
void ciphertext_scale(uint32_t* out, RingHandle ring, size_t level, const uint32_t* x,
                      double factor) {
  multiply_by_scalar(view(out, ring, level), ring->value, view(x, ring, level), factor);
}

CIPHERLOOM_EXPORT(ciphertext_multiply_plain)
void ciphertext_multiply_plain(uint32_t* out, RingHandle ring, size_t level, const uint32_t* x,
                               const int32_t* plaintext, size_t limb_count) {
  RowBuffer multiplicand(level, ring->value.degree(), Secrecy::kSecret);
  prepare_multiplicand(multiplicand.rows(), ring->value.primes_at(level), {plaintext, limb_count});
  multiply_by_polynomial(view(out, ring, level), ring->value, view(x, ring, level),
                         multiplicand.rows());
}

CIPHERLOOM_EXPORT(ciphertext_switch_modulus)
void ciphertext_switch_modulus(uint32_t* out, RingHandle ring, size_t level, const uint32_t* x,
                               size_t new_level) {
  switch_modulus(view(out, ring, new_level), ring->value, view(x, ring, level));
}

// Writes one ciphertext for each key, one after another.
CIPHERLOOM_EXPORT(ciphertext_rotate)
void ciphertext_rotate(uint32_t* out, RingHandle ring, size_t level, const uint32_t* x,
                       const Handle<SwitchingKey>* const* keys, size_t count) {
  std::vector<Rotation> rotations(count);
  for (size_t k = 0; k < count; ++k) {
    rotations[k] = {&keys[k]->value, view(out + k * 2 * level * ring->value.degree(), ring, level)};
  }
  rotate(ring->value, view(x, ring, level), rotations);
}

}  // namespace cipherloom

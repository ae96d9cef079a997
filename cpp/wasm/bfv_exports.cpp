#include "math/embedding.h"
#include "rlwe/arithmetic.h"
#include "schemes/bfv/decryption.h"
#include "schemes/bfv/multiplication.h"
#include "schemes/bfv/plain_space.h"
#include "wasm/boundary.h"

namespace cipherloom {

using SpaceHandle = const Handle<bfv::PlainSpace>*;

CIPHERLOOM_EXPORT(bfv_space_create)
Object* bfv_space_create(double modulus, size_t degree, bool slots) {
  return new Handle<bfv::PlainSpace>(static_cast<uint64_t>(modulus), degree,
                                     slots ? bfv::Encoding::kSlots : bfv::Encoding::kCoefficients);
}

// Values to coefficients, in place.
CIPHERLOOM_EXPORT(bfv_encode) void bfv_encode(int32_t* values, SpaceHandle space) {
  space->value.encode(values, values);
}

CIPHERLOOM_EXPORT(embedding_create) Object* embedding_create(size_t degree) {
  return new Handle<Embedding>(degree);
}

CIPHERLOOM_EXPORT(embedding_norm)
double embedding_norm(const Handle<Embedding>* embedding, const int32_t* coefficients,
                      size_t limb_count) {
  return embedding->value.norm({coefficients, limb_count});
}

CIPHERLOOM_EXPORT(bfv_encrypt_secret)
void bfv_encrypt_secret(uint32_t* out, RingHandle ring, size_t level, SpaceHandle space,
                        const int32_t* plaintext, const Handle<SecretKey>* secret,
                        const uint8_t* mask_seed, const uint8_t* noise_seed) {
  const bfv::ScaledPlaintext scaled(space->value, ring->value.primes_at(level), plaintext);
  Generator randomness(noise_seed);
  encrypt_with_secret(view(out, ring, level), ring->value, secret->value, scaled.message(),
                      mask_seed, randomness);
}

CIPHERLOOM_EXPORT(bfv_encrypt_public)
void bfv_encrypt_public(uint32_t* out, RingHandle ring, size_t level, SpaceHandle space,
                        const int32_t* plaintext, const uint32_t* public_key,
                        const uint8_t* noise_seed) {
  const bfv::ScaledPlaintext scaled(space->value, ring->value.primes_at(level), plaintext);
  Generator randomness(noise_seed);
  encrypt_with_public(view(out, ring, level), ring->value,
                      view(public_key, ring, ring->value.top_level()), scaled.message(),
                      randomness);
}

CIPHERLOOM_EXPORT(bfv_decrypt)
bool bfv_decrypt(int32_t* values, RingHandle ring, size_t level, SpaceHandle space,
                 const uint32_t* x, const Handle<SecretKey>* secret) {
  return bfv::decrypt(values, ring->value, space->value, secret->value, view(x, ring, level));
}

CIPHERLOOM_EXPORT(bfv_measure_noise)
double bfv_measure_noise(RingHandle ring, size_t level, SpaceHandle space, const uint32_t* x,
                         const Handle<SecretKey>* secret) {
  return bfv::measure_noise(ring->value, space->value, secret->value, view(x, ring, level));
}

// In place.
CIPHERLOOM_EXPORT(bfv_add_plain)
void bfv_add_plain(uint32_t* x, RingHandle ring, size_t level, SpaceHandle space,
                   const int32_t* plaintext) {
  RowBuffer addend(level, ring->value.degree(), Secrecy::kSecret);
  bfv::ScaledPlaintext(space->value, ring->value.primes_at(level), plaintext)
      .transform(addend.rows());
  add_to_phase(view(x, ring, level), ring->value, addend.rows());
}

CIPHERLOOM_EXPORT(bfv_multiply)
void bfv_multiply(uint32_t* out, RingHandle ring, size_t level, SpaceHandle space,
                  RingHandle auxiliary, const uint32_t* x, const uint32_t* y,
                  const Handle<SwitchingKey>* key) {
  bfv::multiply(view(out, ring, level), ring->value, auxiliary->value.all_primes(), space->value,
                view(x, ring, level), view(y, ring, level), key->value);
}

}  // namespace cipherloom

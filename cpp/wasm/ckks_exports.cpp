
#include "math/limbs.h"
#include "rlwe/arithmetic.h"
#include "schemes/ckks/encoder.h"
#include "schemes/ckks/multiplication.h"
#include "wasm/boundary.h"

namespace cipherloom {

using EncoderHandle = const Handle<ckks::Encoder>*;

CIPHERLOOM_EXPORT(ckks_encoder_create) Object* ckks_encoder_create(size_t degree) {
  return new Handle<ckks::Encoder>(degree);
}

CIPHERLOOM_EXPORT(ckks_encode)
void ckks_encode(int32_t* out, size_t limb_count, EncoderHandle encoder, const double* values,
                 double scale) {
  encoder->value.encode(out, limb_count, values, scale);
}

// Writes the n/2 values, and after them the greatest real and imaginary magnitudes.
CIPHERLOOM_EXPORT(ckks_decrypt)
void ckks_decrypt(double* out, RingHandle ring, size_t level, EncoderHandle encoder,
                  const uint32_t* x, const Handle<SecretKey>* secret, double scale) {
  const ckks::Extremes extremes =
      encoder->value.decrypt(out, ring->value, secret->value, view(x, ring, level), scale);
  out[ring->value.degree() / 2] = extremes.real;
  out[ring->value.degree() / 2 + 1] = extremes.imaginary;
}

// In place.
CIPHERLOOM_EXPORT(ckks_add_plain)
void ckks_add_plain(uint32_t* x, RingHandle ring, size_t level, const int32_t* plaintext,
                    size_t limb_count) {
  RowBuffer addend(level, ring->value.degree(), Secrecy::kSecret);
  ckks::transform_plaintext(addend.rows(), ring->value.primes_at(level), {plaintext, limb_count});
  add_to_phase(view(x, ring, level), ring->value, addend.rows());
}

CIPHERLOOM_EXPORT(ckks_multiply)
void ckks_multiply(uint32_t* out, RingHandle ring, size_t level, size_t new_level,
                   const uint32_t* x, const uint32_t* y, const Handle<SwitchingKey>* key) {
  ckks::multiply(view(out, ring, new_level), ring->value, view(x, ring, level),
                 view(y, ring, level), key->value);
}

}  // namespace cipherloom

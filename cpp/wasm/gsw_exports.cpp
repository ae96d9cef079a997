#include "schemes/gsw/decryption.h"
#include "schemes/gsw/encryption.h"
#include "wasm/boundary.h"
#include "wasm/lwe_boundary.h"

// Ring-GSW's keys and messages; its products are in selector_exports.cpp. A message is two rows of
// limbs, and `noise` is a table for read_tails.
namespace cipherloom {

CIPHERLOOM_EXPORT(ring_gsw_secret_create)
Object* ring_gsw_secret_create(RingHandle ring, const double* noise, const uint8_t* seed) {
  RowBuffer coefficients = gsw::Distributions(read_tails(noise)).secret(ring->value.degree(), seed);
  return new Handle<SecretKey>(ring->value, as_signed(coefficients[0]));
}

CIPHERLOOM_EXPORT(ring_gsw_encrypt_secret)
void ring_gsw_encrypt_secret(uint32_t* out, RingHandle ring, const gsw::Gadget* gadget, size_t rows,
                             const int32_t* message, const double* noise,
                             const Handle<SecretKey>* secret, const uint8_t* mask_seeds,
                             const uint8_t* noise_seed) {
  Generator randomness(noise_seed);
  gsw::encrypt_rows({{out, ring->value.degree()}}, ring->value,
                    gsw::Distributions(read_tails(noise)), secret->value,
                    {{message, 2}, *gadget, rows}, mask_seeds, randomness);
}

CIPHERLOOM_EXPORT(ring_gsw_encrypt_public)
void ring_gsw_encrypt_public(uint32_t* out, RingHandle ring, const gsw::Gadget* gadget, size_t rows,
                             const int32_t* message, const double* noise,
                             const uint32_t* public_key, const uint8_t* seed) {
  Generator randomness(seed);
  gsw::encrypt_rows({{out, ring->value.degree()}}, ring->value,
                    gsw::Distributions(read_tails(noise)), view(public_key, ring, gsw::kLevel),
                    {{message, 2}, *gadget, rows}, randomness);
}

// In place.
CIPHERLOOM_EXPORT(ring_gsw_add_message)
void ring_gsw_add_message(uint32_t* x, RingHandle ring, const gsw::Gadget* gadget, size_t rows,
                          const int32_t* message) {
  gsw::add_message({{x, ring->value.degree()}}, ring->value, {{message, 2}, *gadget, rows});
}

// Writes n values, then the noise's largest magnitude and its deviation.
CIPHERLOOM_EXPORT(ring_gsw_decrypt)
void ring_gsw_decrypt(double* out, RingHandle ring, const gsw::Gadget* gadget, const uint32_t* x,
                      const Handle<SecretKey>* secret) {
  const size_t n = ring->value.degree();
  const gsw::NoiseSize noise = gsw::decrypt(out, ring->value, secret->value, *gadget, {{x, n}});
  out[n] = noise.largest;
  out[n + 1] = noise.deviation;
}

}  // namespace cipherloom

#include "schemes/kem/frodo.h"
#include "schemes/kem/newhope.h"
#include "wasm/boundary.h"

// Keys, ciphertexts and randomness are the specifications' byte strings. Each function takes its
// outputs, its inputs, and then the parameter set.
namespace cipherloom {
namespace {

frodo::Kem frodo_kem(size_t n, bool aes, bool salted) {
  return {n, aes ? frodo::Expansion::kAes : frodo::Expansion::kShake, salted};
}

}  // namespace

CIPHERLOOM_EXPORT(frodo_keygen)
void frodo_keygen(uint8_t* public_key, uint8_t* secret_key, const uint8_t* randomness, size_t n,
                  bool aes, bool salted) {
  frodo_kem(n, aes, salted).generate_keys(public_key, secret_key, randomness);
}

CIPHERLOOM_EXPORT(frodo_encapsulate)
void frodo_encapsulate(uint8_t* ciphertext, uint8_t* shared_secret, const uint8_t* public_key,
                       const uint8_t* randomness, size_t n, bool aes, bool salted) {
  frodo_kem(n, aes, salted).encapsulate(ciphertext, shared_secret, public_key, randomness);
}

CIPHERLOOM_EXPORT(frodo_decapsulate)
void frodo_decapsulate(uint8_t* shared_secret, const uint8_t* ciphertext, const uint8_t* secret_key,
                       size_t n, bool aes, bool salted) {
  frodo_kem(n, aes, salted).decapsulate(shared_secret, ciphertext, secret_key);
}

CIPHERLOOM_EXPORT(newhope_keygen)
void newhope_keygen(uint8_t* public_key, uint8_t* secret_key, const uint8_t* randomness, size_t n,
                    bool cca) {
  newhope::Kem(n, cca).generate_keys(public_key, secret_key, randomness);
}

CIPHERLOOM_EXPORT(newhope_encapsulate)
void newhope_encapsulate(uint8_t* ciphertext, uint8_t* shared_secret, const uint8_t* public_key,
                         const uint8_t* randomness, size_t n, bool cca) {
  newhope::Kem(n, cca).encapsulate(ciphertext, shared_secret, public_key, randomness);
}

CIPHERLOOM_EXPORT(newhope_decapsulate)
void newhope_decapsulate(uint8_t* shared_secret, const uint8_t* ciphertext,
                         const uint8_t* secret_key, size_t n, bool cca) {
  newhope::Kem(n, cca).decapsulate(shared_secret, ciphertext, secret_key);
}

}  // namespace cipherloom

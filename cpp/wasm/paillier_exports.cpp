#include "math/power.h"
#include "schemes/paillier/keys.h"
#include "schemes/paillier/matching.h"
#include "schemes/paillier/primes.h"
#include "wasm/boundary.h"

// `bits` is the length of n: 1024, 2048 or 3072. schemes/paillier/keys.h gives the integers' sizes.
namespace cipherloom {

using PaillierKey = const Handle<paillier::PublicKey>*;

CIPHERLOOM_EXPORT(paillier_random_factor)
void paillier_random_factor(uint8_t* out, size_t bits, const uint8_t* seed) {
  Generator generator(seed);
  big::ProductSum sum(big::limbs_for(bits / 2));
  sum.add(paillier::random_prime(generator, bits / 2));
  sum.take_bytes({out, paillier::factor_bytes(bits)});
}

// Writes twice a factor's bytes, so that the caller can check the length of p * q.
CIPHERLOOM_EXPORT(paillier_modulus)
void paillier_modulus(uint8_t* out, size_t bits, const uint8_t* p, const uint8_t* q) {
  const size_t length = paillier::factor_bytes(bits);
  big::ProductSum sum(big::limbs_for(bits / 2));
  sum.add_product(big::read({p, length}), big::read({q, length}));
  sum.take_bytes({out, 2 * length});
}

CIPHERLOOM_EXPORT(paillier_public_create)
Object* paillier_public_create(size_t bits, const uint8_t* n, const uint8_t* g) {
  return new Handle<paillier::PublicKey>(bits, n, g);
}

CIPHERLOOM_EXPORT(paillier_secret_create)
Object* paillier_secret_create(size_t bits, const uint8_t* p, const uint8_t* q, const uint8_t* g) {
  return new Handle<paillier::SecretKey>(bits, p, q, g);
}

// With a null seed, the ciphertext has no randomness.
CIPHERLOOM_EXPORT(paillier_encrypt)
void paillier_encrypt(uint8_t* out, PaillierKey key, const uint8_t* plaintext,
                      const uint8_t* seed) {
  paillier::Ciphertext x = key->value.embed(plaintext);
  if (seed != nullptr) {
    Generator generator(seed);
    key->value.rerandomize(x, generator);
  }
  key->value.write(out, x);
}

CIPHERLOOM_EXPORT(paillier_rerandomize)
void paillier_rerandomize(uint8_t* x, PaillierKey key, const uint8_t* seed) {
  Generator generator(seed);
  paillier::Ciphertext result = key->value.read(x);
  key->value.rerandomize(result, generator);
  key->value.write(x, result);
}

CIPHERLOOM_EXPORT(paillier_add)
void paillier_add(uint8_t* x, PaillierKey key, const uint8_t* y) {
  paillier::Ciphertext sum = key->value.read(x);
  key->value.ring().multiply(sum, sum, key->value.read(y));
  key->value.write(x, sum);
}

// The factor is unsigned, and no longer than n.
CIPHERLOOM_EXPORT(paillier_multiply)
void paillier_multiply(uint8_t* x, PaillierKey key, const uint8_t* factor, size_t length) {
  const big::Natural exponent = big::read({factor, length});
  key->value.write(x, big::power(key->value.ring(), key->value.read(x), exponent, 8 * length));
}

// This and the next two return false for a ciphertext that shares a factor with n.
CIPHERLOOM_EXPORT(paillier_negate) bool paillier_negate(uint8_t* x, PaillierKey key) {
  paillier::Ciphertext result = key->value.read(x);
  const bool is_unit = key->value.ring().invert(result);
  key->value.write(x, result);
  return is_unit;
}

CIPHERLOOM_EXPORT(paillier_decrypt)
bool paillier_decrypt(uint8_t* out, const Handle<paillier::SecretKey>* key, const uint8_t* x) {
  return key->value.decrypt(out, x);
}

CIPHERLOOM_EXPORT(paillier_match)
bool paillier_match(uint8_t* out, PaillierKey key, const uint8_t* query, const uint8_t* ones,
                    const uint64_t* hashes, const int32_t* weights, size_t count) {
  return paillier::match_variable_time(out, key->value, query, ones, {hashes, count}, weights);
}

}  // namespace cipherloom

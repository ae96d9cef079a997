#include "schemes/kem/newhope.h"

#include <array>
#include <cstring>

#include "math/declassify.h"
#include "math/rows.h"
#include "random/shake.h"
#include "schemes/kem/rejection.h"

namespace cipherloom::newhope {
namespace {

// The first byte of each hash's input.
constexpr std::array<uint8_t, 1> kKeyDomain{0x01};
constexpr std::array<uint8_t, 1> kCpaDomain{0x02};
constexpr std::array<uint8_t, 1> kMessageDomain{0x04};
constexpr std::array<uint8_t, 1> kCoinsDomain{0x08};

Bytes symmetric(const uint8_t* bytes) { return {bytes, kSymmetricBytes}; }

void hash(uint8_t* out, std::initializer_list<Bytes> parts, size_t length = kSymmetricBytes) {
  Shake(ShakeRate::k256, parts).read(out, length);
}

}  // namespace

void Kem::generate_keys(uint8_t* public_key, uint8_t* secret_key, const uint8_t* randomness) const {
  uint8_t* public_seed = public_key + ring_.packed_bytes();
  SecretVector<uint8_t> noise_seed(kSymmetricBytes);
  Shake seeds(ShakeRate::k256, {kKeyDomain, symmetric(randomness)});
  seeds.read(public_seed, kSymmetricBytes);
  declassify(public_seed, kSymmetricBytes);  // It is part of the public key.
  seeds.read(noise_seed.data(), kSymmetricBytes);

  Polynomial a(ring_.degree());
  Polynomial s(ring_.degree());
  Polynomial b(ring_.degree());
  ring_.expand(a, public_seed);
  ring_.sample_transformed(s, noise_seed.data(), 0);
  ring_.sample_transformed(b, noise_seed.data(), 1);
  ring_.add_product(b, a, s);
  ring_.pack(public_key, b);
  ring_.pack(secret_key, s);
  if (!cca_) return;

  uint8_t* public_key_hash = secret_key + ring_.packed_bytes() + public_key_bytes();
  std::memcpy(secret_key + ring_.packed_bytes(), public_key, public_key_bytes());
  hash(public_key_hash, {{public_key, public_key_bytes()}});
  std::memcpy(public_key_hash + kSymmetricBytes, randomness + kSymmetricBytes, kSymmetricBytes);
}

void Kem::encapsulate(uint8_t* ciphertext, uint8_t* shared_secret, const uint8_t* public_key,
                      const uint8_t* randomness) const {
  if (!cca_) {
    SecretVector<uint8_t> key_and_coins(2 * kSymmetricBytes);
    hash(key_and_coins.data(), {kCpaDomain, symmetric(randomness)}, key_and_coins.size());
    encrypt(ciphertext, public_key, key_and_coins.data(), &key_and_coins[kSymmetricBytes]);
    hash(shared_secret, {symmetric(key_and_coins.data())});
    return;
  }
  SecretVector<uint8_t> message(kSymmetricBytes);
  hash(message.data(), {kMessageDomain, symmetric(randomness)});
  std::array<uint8_t, kSymmetricBytes> public_key_hash{};
  hash(public_key_hash.data(), {{public_key, public_key_bytes()}});
  SecretVector<uint8_t> key(kSymmetricBytes);
  encrypt_confirmed(ciphertext, key.data(), public_key, public_key_hash.data(), message.data());
  bind_key(shared_secret, key.data(), ciphertext);
}

void Kem::decapsulate(uint8_t* shared_secret, const uint8_t* ciphertext,
                      const uint8_t* secret_key) const {
  SecretVector<uint8_t> message(kSymmetricBytes);
  decrypt(message.data(), ciphertext, secret_key);
  if (!cca_) {
    hash(shared_secret, {message});
    return;
  }
  const uint8_t* public_key = secret_key + ring_.packed_bytes();
  const uint8_t* public_key_hash = public_key + public_key_bytes();
  const uint8_t* rejection_secret = public_key_hash + kSymmetricBytes;
  SecretVector<uint8_t> expected(cca_ciphertext_bytes());
  SecretVector<uint8_t> key(kSymmetricBytes);
  encrypt_confirmed(expected.data(), key.data(), public_key, public_key_hash, message.data());
  reject_unless_equal(key.data(), rejection_secret, key.size(), ciphertext, expected.data(),
                      expected.size());
  bind_key(shared_secret, key.data(), ciphertext);
}

void Kem::encrypt(uint8_t* ciphertext, const uint8_t* public_key, const uint8_t* message,
                  const uint8_t* coins) const {
  const size_t n = ring_.degree();
  Polynomial a(n);
  Polynomial s(n);
  Polynomial u(n);
  ring_.expand(a, public_key + ring_.packed_bytes());
  ring_.sample_transformed(s, coins, 0);
  ring_.sample_transformed(u, coins, 1);
  ring_.add_product(u, a, s);
  ring_.pack(ciphertext, u);

  Polynomial b(n);
  Polynomial error(n);
  Polynomial v(n);
  ring_.unpack(b, public_key);
  ring_.sample(error, coins, 2);
  ring_.multiply_to_coefficients(v, b, s);
  add_rows(v.data(), v.data(), error.data(), n, ring_.modulus());
  add_message(v, message);
  ring_.compress(ciphertext + ring_.packed_bytes(), v);
}

void Kem::decrypt(uint8_t* message, const uint8_t* ciphertext, const uint8_t* secret_key) const {
  const size_t n = ring_.degree();
  Polynomial s(n);
  Polynomial u(n);
  Polynomial v(n);
  Polynomial noisy(n);
  ring_.unpack(s, secret_key);
  ring_.unpack(u, ciphertext);
  ring_.decompress(v, ciphertext + ring_.packed_bytes());
  ring_.multiply_to_coefficients(noisy, u, s);
  subtract_rows(noisy.data(), noisy.data(), v.data(), n, ring_.modulus());
  decode_message(message, noisy);
}

void Kem::encrypt_confirmed(uint8_t* ciphertext, uint8_t* key, const uint8_t* public_key,
                            const uint8_t* public_key_hash, const uint8_t* message) const {
  SecretVector<uint8_t> coins(kSymmetricBytes);
  Shake derived(ShakeRate::k256, {kCoinsDomain, symmetric(message), symmetric(public_key_hash)});
  derived.read(key, kSymmetricBytes);
  derived.read(coins.data(), kSymmetricBytes);
  derived.read(ciphertext + confirmation_offset(), kSymmetricBytes);
  encrypt(ciphertext, public_key, message, coins.data());
}

void Kem::bind_key(uint8_t* shared_secret, const uint8_t* key, const uint8_t* ciphertext) const {
  std::array<uint8_t, kSymmetricBytes> ciphertext_hash{};
  hash(ciphertext_hash.data(), {{ciphertext, cca_ciphertext_bytes()}});
  hash(shared_secret, {symmetric(key), ciphertext_hash});
}

}  // namespace cipherloom::newhope

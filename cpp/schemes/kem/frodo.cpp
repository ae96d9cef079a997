#include "schemes/kem/frodo.h"

#include <array>
#include <cstring>
#include <vector>

#include "math/buffer.h"
#include "math/declassify.h"
#include "schemes/kem/frodo_encoding.h"
#include "schemes/kem/rejection.h"

namespace cipherloom::frodo {
namespace {

constexpr uint8_t kKeyDomain = 0x5f;
constexpr uint8_t kEncryptionDomain = 0x96;
constexpr size_t kSquare = kSide * kSide;

// The specification's tables T_chi, each without its last entry, which nothing exceeds.
constexpr std::array<uint16_t, 12> kThresholds640{4643,  13363, 20579, 25843, 29227, 31145,
                                                  32103, 32525, 32689, 32745, 32762, 32766};
constexpr std::array<uint16_t, 10> kThresholds976{5638,  15915, 23689, 28571, 31116,
                                                  32217, 32613, 32731, 32760, 32766};
constexpr std::array<uint16_t, 6> kThresholds1344{9142, 23462, 30338, 32361, 32725, 32765};

// The transpose (8 x n) of a packed matrix (n x 8).
std::vector<uint16_t> unpack_transposed(const uint8_t* bytes, size_t n, unsigned modulus_bits) {
  std::vector<uint16_t> transposed(kSide * n);
  for (size_t i = 0; i < n; ++i) {
    std::array<uint16_t, kSide> row{};
    unpack(row.data(), bytes + i * modulus_bits, kSide, modulus_bits);
    for (size_t k = 0; k < kSide; ++k) transposed[k * n + i] = row[k];
  }
  return transposed;
}

}  // namespace

Kem::Level Kem::level_of(size_t n) {
  if (n == 640) return {15, 2, ShakeRate::k128, kThresholds640};
  if (n == 976) return {16, 3, ShakeRate::k256, kThresholds976};
  return {16, 4, ShakeRate::k256, kThresholds1344};
}

Kem::Kem(size_t n, Expansion expansion, bool salted)
    : n_(n), expansion_(expansion), salted_(salted), level_(level_of(n)) {}

void Kem::generate_keys(uint8_t* public_key, uint8_t* secret_key, const uint8_t* randomness) const {
  const uint8_t* error_seed = randomness + secret_bytes();
  const Bytes z{error_seed + error_seed_bytes(), kMatrixSeedBytes};
  Shake(level_.rate, {z}).read(public_key, kMatrixSeedBytes);
  declassify(public_key, kMatrixSeedBytes);  // The seed of A is part of the public key.

  SecretVector<uint16_t> samples(2 * entries());
  sample(samples, kKeyDomain, error_seed);
  const uint16_t* transposed_secret = samples.data();
  uint16_t* b = samples.data() + entries();
  PublicMatrix{n_, expansion_, public_key}.add_right_product(b, transposed_secret);
  pack(public_key + kMatrixSeedBytes, b, entries(), level_.modulus_bits);

  uint8_t* secret_matrix = secret_key + secret_bytes() + public_key_bytes();
  std::memcpy(secret_key, randomness, secret_bytes());
  std::memcpy(secret_key + secret_bytes(), public_key, public_key_bytes());
  std::memcpy(secret_matrix, transposed_secret, 2 * entries());
  hash(secret_matrix + 2 * entries(), {{public_key, public_key_bytes()}});
}

void Kem::encapsulate(uint8_t* ciphertext, uint8_t* shared_secret, const uint8_t* public_key,
                      const uint8_t* randomness) const {
  std::vector<uint8_t> public_key_hash(secret_bytes());
  hash(public_key_hash.data(), {{public_key, public_key_bytes()}});
  SecretVector<uint8_t> key(secret_bytes());
  encrypt(ciphertext, key.data(), public_key, public_key_hash.data(), randomness,
          randomness + secret_bytes());
  hash(shared_secret, {{ciphertext, ciphertext_bytes()}, key});
}

void Kem::decapsulate(uint8_t* shared_secret, const uint8_t* ciphertext,
                      const uint8_t* secret_key) const {
  const uint8_t* public_key = secret_key + secret_bytes();
  const uint8_t* secret_matrix = public_key + public_key_bytes();
  const uint8_t* public_key_hash = secret_matrix + 2 * entries();
  SecretVector<uint8_t> message(secret_bytes());
  decrypt(message.data(), ciphertext, secret_matrix);

  SecretVector<uint8_t> expected(ciphertext_bytes());
  SecretVector<uint8_t> key(secret_bytes());
  encrypt(expected.data(), key.data(), public_key, public_key_hash, message.data(),
          ciphertext + salt_offset());
  reject_unless_equal(key.data(), secret_key, key.size(), ciphertext, expected.data(),
                      expected.size());
  hash(shared_secret, {{ciphertext, ciphertext_bytes()}, key});
}

void Kem::hash(uint8_t* out, std::initializer_list<Bytes> parts) const {
  Shake(level_.rate, parts).read(out, secret_bytes());
}

void Kem::sample(std::span<uint16_t> out, uint8_t domain, const uint8_t* seed) const {
  Shake(level_.rate, {{&domain, 1}, {seed, error_seed_bytes()}}).read(out.data(), out.size_bytes());
  sample_errors(out.data(), out.size(), level_.thresholds);
}

void Kem::encrypt(uint8_t* ciphertext, uint8_t* key, const uint8_t* public_key,
                  const uint8_t* public_key_hash, const uint8_t* message,
                  const uint8_t* salt) const {
  SecretVector<uint8_t> error_seed(error_seed_bytes());
  Shake seeds(level_.rate,
              {{public_key_hash, secret_bytes()}, {message, secret_bytes()}, {salt, salt_bytes()}});
  seeds.read(error_seed.data(), error_seed.size());
  seeds.read(key, secret_bytes());

  // S', E' and E''. The two errors become B' and C in place.
  SecretVector<uint16_t> samples(2 * entries() + kSquare);
  sample(samples, kEncryptionDomain, error_seed.data());
  const uint16_t* secret = samples.data();
  uint16_t* b = samples.data() + entries();
  uint16_t* c = b + entries();
  PublicMatrix{n_, expansion_, public_key}.add_left_product(b, secret);
  const auto public_b = unpack_transposed(public_key + kMatrixSeedBytes, n_, level_.modulus_bits);
  add_inner_products(c, secret, public_b.data(), n_);
  add_message(c, message, level_.message_bits, level_.modulus_bits);
  pack(ciphertext, b, entries() + kSquare, level_.modulus_bits);
  std::memcpy(ciphertext + salt_offset(), salt, salt_bytes());
}

void Kem::decrypt(uint8_t* message, const uint8_t* ciphertext, const uint8_t* secret_matrix) const {
  SecretVector<uint16_t> transposed_secret(entries());
  std::memcpy(transposed_secret.data(), secret_matrix, 2 * entries());
  std::vector<uint16_t> b_and_c(entries() + kSquare);
  unpack(b_and_c.data(), ciphertext, b_and_c.size(), level_.modulus_bits);

  // C - B' S.
  SecretVector<uint16_t> noisy(kSquare);
  add_inner_products(noisy.data(), b_and_c.data(), transposed_secret.data(), n_);
  for (size_t i = 0; i < kSquare; ++i)
    noisy[i] = static_cast<uint16_t>(b_and_c[entries() + i] - noisy[i]);
  decode_message(message, noisy.data(), level_.message_bits, level_.modulus_bits);
}

}  // namespace cipherloom::frodo

#pragma once

#include <cstddef>
#include <cstdint>

#include "math/buffer.h"
#include "math/limbs.h"
#include "math/rows.h"
#include "random/generator.h"
#include "random/table_sampler.h"
#include "rlwe/ring.h"

namespace cipherloom {

// One row: the ternary coefficients that a secret seed stands for.
RowBuffer expand_secret(size_t degree, const uint8_t* seed);

// A ternary secret s, transformed and in Montgomery form modulo every prime.
class SecretKey {
 public:
  SecretKey(const Ring& ring, const int32_t* coefficients);

  [[nodiscard]] ConstRows rows() const { return rows_.rows(); }

 private:
  RowBuffer rows_;
};

// A message for encryption: modulo prime i, it is coefficients * factor(i). Without coefficients
// it is zero.
struct ScaledMessage {
  Limbs coefficients;
  const uint32_t* factors = nullptr;

  [[nodiscard]] uint32_t factor(size_t i) const { return factors == nullptr ? 1 : factors[i]; }
};

// The uniform, transformed polynomial that a public seed stands for. Row i of polynomial `number`
// comes from stream number * 2^32 + i, so a lower level is a prefix.
void expand_uniform(Rows out, Base base, const uint8_t* seed, uint32_t number);

// Errors come from the table, or without one from `sample_error`.
void draw_error(int32_t* out, size_t n, Generator& randomness, const TableSampler* table);

// body = message + error - mask * secret, with the secret's rows in Montgomery form.
void encrypt_body(Rows body, ConstRows mask, ConstRows secret, Base base, ScaledMessage message,
                  Generator& randomness, const TableSampler* error_table = nullptr);

// c1 is the expansion of mask_seed, which must be fresh. A public key is such an encryption of
// zero.
void encrypt_with_secret(Ciphertext out, const Ring& ring, const SecretKey& key,
                         ScaledMessage message, const uint8_t* mask_seed, Generator& randomness,
                         const TableSampler* error_table = nullptr);

// (pk0 * u + e0 + message, pk1 * u + e1), for a fresh ternary u.
void encrypt_with_public(Ciphertext out, const Ring& ring, ConstCiphertext public_key,
                         ScaledMessage message, Generator& randomness,
                         const TableSampler* error_table = nullptr);

// Row i of c0 + c1 * s, transformed.
void compute_phase(uint32_t* out, const Ring& ring, const SecretKey& key, ConstCiphertext x,
                   size_t i);

}  // namespace cipherloom

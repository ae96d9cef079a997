#include "rlwe/encryption.h"

#include <algorithm>
#include <array>

#include "random/samplers.h"
#include "rlwe/arithmetic.h"

namespace cipherloom {

RowBuffer expand_secret(size_t degree, const uint8_t* seed) {
  RowBuffer coefficients(1, degree, Secrecy::kSecret);
  Generator generator(seed);
  sample_ternary(as_signed(coefficients[0]), degree, generator);
  return coefficients;
}

SecretKey::SecretKey(const Ring& ring, const int32_t* coefficients)
    : rows_(ring.all_primes().size(), ring.degree(), Secrecy::kSecret) {
  prepare_multiplicand(rows_.rows(), ring.all_primes(), coefficients);
}

void expand_uniform(Rows out, Base base, const uint8_t* seed, uint32_t number) {
  for (size_t i = 0; i < base.size(); ++i) {
    Generator generator(seed, (uint64_t{number} << 32) | i);
    sample_uniform(out[i], out.degree, base[i].modulus(), generator);
  }
}

void draw_error(int32_t* out, size_t n, Generator& randomness, const TableSampler* table) {
  if (table == nullptr) {
    sample_error(out, n, randomness);
    return;
  }
  SecretVector<int16_t> samples(n);
  table->sample(samples.data(), n, randomness);
  std::copy(samples.begin(), samples.end(), out);
}

void encrypt_body(Rows body, ConstRows mask, ConstRows secret, Base base, ScaledMessage message,
                  Generator& randomness, const TableSampler* error_table) {
  const size_t n = body.degree;
  RowBuffer scratch(2, n, Secrecy::kSecret);
  int32_t* error = as_signed(scratch[0]);
  uint32_t* product = scratch[1];
  draw_error(error, n, randomness, error_table);
  for (size_t i = 0; i < base.size(); ++i) {
    transform_limbs(body[i], message.coefficients, message.factor(i), error, base[i]);
    multiply_rows(product, mask[i], secret[i], nullptr, n, base[i].modulus());
    subtract_rows(body[i], body[i], product, n, base[i].modulus());
  }
}

void encrypt_with_secret(Ciphertext out, const Ring& ring, const SecretKey& key,
                         ScaledMessage message, const uint8_t* mask_seed, Generator& randomness,
                         const TableSampler* error_table) {
  const Base base = ring.primes_at(out.level);
  expand_uniform(out[1], base, mask_seed, 0);
  encrypt_body(out[0], out[1], key.rows(), base, message, randomness, error_table);
}

void encrypt_with_public(Ciphertext out, const Ring& ring, ConstCiphertext public_key,
                         ScaledMessage message, Generator& randomness,
                         const TableSampler* error_table) {
  const size_t n = ring.degree();
  const Base base = ring.primes_at(out.level);
  RowBuffer scratch(4, n, Secrecy::kSecret);
  const std::array<int32_t*, 2> errors{as_signed(scratch[0]), as_signed(scratch[1])};
  int32_t* ephemeral = as_signed(scratch[2]);
  uint32_t* transformed = scratch[3];
  sample_ternary(ephemeral, n, randomness);
  for (int32_t* error : errors) draw_error(error, n, randomness, error_table);
  for (size_t i = 0; i < base.size(); ++i) {
    const Modulus& q = base[i].modulus();
    // A ternary coefficient times a residue needs no reduction.
    const auto factor = static_cast<int32_t>(q.multiply(q.montgomery_factor(), base[i].divisor()));
    for (size_t j = 0; j < n; ++j) as_signed(transformed)[j] = ephemeral[j] * factor;
    base[i].forward_divided(transformed);
    for (size_t k = 0; k < 2; ++k) {
      const Limbs addend = k == 0 ? message.coefficients : Limbs();
      transform_limbs(out[k][i], addend, message.factor(i), errors[k], base[i]);
      multiply_rows(out[k][i], public_key[k][i], transformed, out[k][i], n, q);
    }
  }
}

void compute_phase(uint32_t* out, const Ring& ring, const SecretKey& key, ConstCiphertext x,
                   size_t i) {
  multiply_rows(out, x[1][i], key.rows()[i], x[0][i], ring.degree(),
                ring.all_primes()[i].modulus());
}

}  // namespace cipherloom

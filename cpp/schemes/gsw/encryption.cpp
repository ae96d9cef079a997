#include "schemes/gsw/encryption.h"

#include <algorithm>

#include "math/rows.h"
#include "random/samplers.h"
#include "rlwe/arithmetic.h"

namespace cipherloom::gsw {
namespace {

void transform(Rows out, Base base, Limbs coefficients) {
  for (size_t i = 0; i < kLevel; ++i) {
    reduce_limbs(out[i], coefficients, 1, nullptr, out.degree, base[i].modulus());
    base[i].forward(out[i]);
  }
}

// A phase gains m * s either from m in c1, or, given the key, from m * s in c0.
void add_multiples(Ciphertexts x, const Ring& ring, Message message, const SecretKey* key) {
  const size_t n = ring.degree();
  const Base base = ring.primes_at(kLevel);
  RowBuffer transformed(kLevel, n, Secrecy::kSecret);
  RowBuffer multiple(1, n, Secrecy::kSecret);
  transform(transformed.rows(), base, message.coefficients);
  for (unsigned row = 0; row < message.rows; ++row) {
    const size_t half = row / message.gadget.digits;
    const int64_t place = message.gadget.place_value(row % message.gadget.digits);
    for (size_t i = 0; i < kLevel; ++i) {
      const Modulus& q = base[i].modulus();
      scale_row(multiple[0], as_signed(transformed[i]), q.reduce(place), n, q);
      if (half == 1 && key != nullptr) {
        multiply_rows(x[row][0][i], multiple[0], key->rows()[i], x[row][0][i], n, q);
      } else {
        add_rows(x[row][half][i], x[row][half][i], multiple[0], n, q);
      }
    }
  }
}

}  // namespace

RowBuffer Distributions::secret(size_t degree, const uint8_t* seed) const {
  if (shared_) return expand_secret(degree, seed);
  Generator generator(seed);
  return error(degree, generator);
}

RowBuffer Distributions::error(size_t degree, Generator& randomness) const {
  RowBuffer row(1, degree, Secrecy::kSecret);
  if (shared_) {
    sample_error(as_signed(row[0]), degree, randomness);
  } else {
    SecretVector<int16_t> samples(degree);
    table_.sample(samples.data(), degree, randomness);
    std::copy(samples.begin(), samples.end(), as_signed(row[0]));
  }
  return row;
}

void add_message(Ciphertexts x, const Ring& ring, Message message) {
  add_multiples(x, ring, message, nullptr);
}

void encrypt_rows(Ciphertexts out, const Ring& ring, const Distributions& distributions,
                  const SecretKey& key, Message message, const uint8_t* mask_seeds,
                  Generator& randomness) {
  const size_t n = ring.degree();
  const Base base = ring.primes_at(kLevel);
  RowBuffer product(1, n, Secrecy::kSecret);
  for (size_t row = 0; row < message.rows; ++row) {
    const Rows body = out[row][0];
    const Rows mask = out[row][1];
    expand_uniform(mask, base, mask_seeds + row * kSeedBytes, 0);
    transform(body, base, as_signed(distributions.error(n, randomness)[0]));
    for (size_t i = 0; i < kLevel; ++i) {
      multiply_rows(product[0], mask[i], key.rows()[i], nullptr, n, base[i].modulus());
      subtract_rows(body[i], body[i], product[0], n, base[i].modulus());
    }
  }
  add_multiples(out, ring, message, &key);
}

void encrypt_rows(Ciphertexts out, const Ring& ring, const Distributions& distributions,
                  ConstCiphertext public_key, Message message, Generator& randomness) {
  const size_t n = ring.degree();
  const Base base = ring.primes_at(kLevel);
  RowBuffer ephemeral(1, n, Secrecy::kSecret);
  RowBuffer multiplicand(kLevel, n, Secrecy::kSecret);
  for (size_t row = 0; row < message.rows; ++row) {
    sample_ternary(as_signed(ephemeral[0]), n, randomness);
    prepare_multiplicand(multiplicand.rows(), base, as_signed(ephemeral[0]));
    for (size_t part = 0; part < 2; ++part) {
      const Rows sum = out[row][part];
      transform(sum, base, as_signed(distributions.error(n, randomness)[0]));
      for (size_t i = 0; i < kLevel; ++i) {
        multiply_rows(sum[i], public_key[part][i], multiplicand[i], sum[i], n, base[i].modulus());
      }
    }
  }
  add_message(out, ring, message);
}

}  // namespace cipherloom::gsw

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "math/limbs.h"
#include "random/table_sampler.h"
#include "rlwe/encryption.h"
#include "schemes/gsw/product.h"

namespace cipherloom::gsw {

// SHIELD draws secrets and errors from one table. Without tails they are those of every other ring
// scheme: ternary and binomial.
class Distributions {
 public:
  explicit Distributions(std::span<const double> tails) : table_(tails), shared_(tails.empty()) {}

  // One row.
  [[nodiscard]] RowBuffer secret(size_t degree, const uint8_t* seed) const;
  [[nodiscard]] const TableSampler* error_table() const { return shared_ ? nullptr : &table_; }

 private:
  TableSampler table_;
  bool shared_;
};

// What the phases of `rows` ciphertexts hold: the first of those that product.h lists for a matrix.
// So one row of a one-digit gadget is an ordinary ciphertext, scaled by that digit's place value.
struct Message {
  Limbs coefficients;
  Gadget gadget;
  size_t rows;
};

// Adds the message with no noise.
void add_message(Ciphertexts x, const Ring& ring, Message message);

// Each row's c1 is the expansion of the next of the mask seeds, which must be fresh.
void encrypt_rows(Ciphertexts out, const Ring& ring, const Distributions& distributions,
                  const SecretKey& key, Message message, const uint8_t* mask_seeds,
                  Generator& randomness);

// Each row takes the public key times a fresh ternary polynomial. SHIELD's equation 3 has a single
// bit there, which leaves the message readable without the key.
void encrypt_rows(Ciphertexts out, const Ring& ring, const Distributions& distributions,
                  ConstCiphertext public_key, Message message, Generator& randomness);

}  // namespace cipherloom::gsw

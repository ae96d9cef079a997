#pragma once

#include "rlwe/encryption.h"
#include "schemes/gsw/product.h"

namespace cipherloom::gsw {

// Of the noise in all the rows that were read.
struct NoiseSize {
  double largest;
  double deviation;
};

// Writes the n centred coefficients of a message from one row for each digit. Q is below 2^54.
//
// The gadget either skips no bits, and then every residue modulo any Q is recovered from noise
// below Q / (2 * base + 2); or it has one digit, and the noise is below half its place value.
NoiseSize decrypt(double* values, const Ring& ring, const SecretKey& key, Gadget gadget,
                  ConstCiphertexts x);

}  // namespace cipherloom::gsw

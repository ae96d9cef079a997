#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "rlwe/ring.h"

// A finished ciphertext needs only the leading bits of its coefficients, and fewer of c0's, whose
// error isn't multiplied by the secret. Each coefficient c travels as round(2^k * c / Q) mod 2^k,
// least significant bit first.
namespace cipherloom {

// The k of c0 and of c1, each from 1 to 120.
using KeptBits = std::array<unsigned, 2>;

// Writes n * (k0 + k1) / 8 bytes.
void compress(uint8_t* out, const Ring& ring, ConstCiphertext x, KeptBits bits);

// Gives round(Q * c / 2^k) for each. Any bytes are valid.
void decompress(Ciphertext out, const Ring& ring, const uint8_t* bytes, KeptBits bits);

}  // namespace cipherloom

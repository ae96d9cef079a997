#pragma once

#include <array>
#include <cstddef>
#include <span>

#include "math/buffer.h"
#include "rlwe/ring.h"
#include "rlwe/switching_key.h"

// Key switching that leaves the division by P for later, so that a sum of results is divided once
// (Bossuat, Mouchet, Troncoso-Pastoriza and Hubaux, "Efficient Bootstrapping for Approximate
// Homomorphic Encryption with Non-Sparse Keys"). The ring has special primes.
//
// A polynomial X modulo QP stands for round(X / P). Its ordinary rows hold X / P modulo each
// ciphertext prime, and its special rows hold X. An ordinary polynomial is thus one whose special
// rows are zero, and the two kinds are added row by row.
namespace cipherloom {

struct ExtendedCiphertext {
  Ciphertext ordinary;
  std::array<Rows, 2> special;
};

struct ExtendedRotation {
  const SwitchingKey* key;
  ExtendedCiphertext out;
};

// Like `rotate`. Only c1 is cut into digits, so c0 may have special rows; the view may be null.
void rotate_extended(const Ring& ring, ConstCiphertext x, ConstRows special_of_c0,
                     std::span<const ExtendedRotation> rotations);

// Adds the relinearized `quadratic` * s^2 to x.
void relinearize_extended(const ExtendedCiphertext& x, const Ring& ring, ConstRows quadratic,
                          const SwitchingKey& key);

// Makes a polynomial an ordinary one, in place. Each special prime adds one rounding error.
void divide_by_special(Rows ordinary, const Ring& ring, size_t level, ConstRows special);

}  // namespace cipherloom

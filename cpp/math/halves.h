#pragma once

#include <cmath>
#include <cstdint>

#include "math/lanes.h"
#include "math/modulus.h"
#include "math/words.h"

// Constant-time arithmetic modulo p = 2^16 k + 1, on the 16-bit halves of words. x86 has a dot
// product of halves in one step, and takes seven for a high product.
//
// Since 2^16 k = -1, the word 2^16 h + l is 2^16 (h - k l), which is one dot product (Longa and
// Naehrig, "Speeding up the Number Theoretic Transform for Faster Ideal Lattice-Based
// Cryptography"). Low halves must be signed, so every word is read as 2^15 less than it is. That
// shifts each result by an amount that doesn't depend on the data, which the caller takes away
// once.
namespace cipherloom::halves {

using lanes::Vector;
using words::pair_of;

constexpr uint32_t kBase = 1U << 16;
constexpr int32_t kBias = 1 << 15;

// The ranges below hold for k from 16 to 16380, and no prime below 2^30 has a larger k. Elsewhere
// than on x86 a dot product takes three steps, and Shoup's multiplication is shorter. Only x86
// gives the quotient 0 / 0 a sign.
inline bool suits(const Modulus& p) {
  const volatile float zero = 0;
  return p.value() % kBase == 1 && p.value() / kBase >= 16 && std::signbit(zero / zero);
}

// For a factor w, the signed halves of w and of 2^16 w, both centred modulo p. The low halves share
// one word, and the high halves, which are at most (k + 1) / 2, the other.
struct Constant {
  uint32_t low;
  uint32_t high;
};

// w is public, and in [0, p).
inline Constant prepare(uint32_t w, const Modulus& modulus) {
  const auto p = static_cast<int32_t>(modulus.value());
  const auto centred = [p](uint32_t residue) {
    const auto x = static_cast<int32_t>(residue);
    return x > p / 2 ? x - p : x;
  };
  int32_t once = centred(w);
  const int32_t shifted = centred(modulus.multiply(w, kBase));
  // Two low halves of -2^15 could overflow a dot product. That takes w = +-(p - 1) / 2.
  if (pair_of(once, shifted) == pair_of(-kBias, -kBias)) once += once > 0 ? -p : p;
  return {pair_of(once, shifted), pair_of((once + kBias) >> 16, (shifted + kBias) >> 16)};
}

struct Factor {
  Vector low;
  Vector high;
};

inline Factor splat(Constant w) { return {lanes::splat(w.low), lanes::splat(w.high)}; }

class Arithmetic {
 public:
  explicit Arithmetic(uint32_t p)
      : bias_(lanes::splat_word_in_register(kBias)),
        folding_(lanes::splat(pair_of(-static_cast<int32_t>(p / kBase), 1))) {}

  // (x - 2^15) / 2^16, within p / 2 + 2^15.
  [[nodiscard]] Vector reduce(Vector x) const { return dot(halves_of(x), folding_); }

  // ((x - 2^15) w - 2^15) / 2^16, within p + 2^16. For x in (-2p, 2p), it is in (-p, p).
  [[nodiscard]] Vector multiply(Vector x, Factor w) const {
    const Vector both = halves_of(x);
    return lanes::add(dot(both, w.high), reduce(dot(both, w.low)));
  }

 private:
  static Vector dot(Vector x, Vector y) { return wasm_i32x4_dot_i16x8(x, y); }
  [[nodiscard]] Vector halves_of(Vector x) const { return wasm_v128_xor(x, bias_); }

  Vector bias_;
  Vector folding_;
};

}  // namespace cipherloom::halves

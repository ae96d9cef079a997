#pragma once

#include <cstddef>
#include <cstdint>

// Products with FrodoKEM's public n x n matrix A, which is expanded a strip at a time.
namespace cipherloom::frodo {

constexpr size_t kMatrixSeedBytes = 16;

enum class Expansion : uint8_t { kShake, kAes };

struct PublicMatrix {
  size_t n;
  Expansion expansion;
  const uint8_t* seed;

  // out (n x 8) += A S, given the transpose of S (8 x n).
  void add_right_product(uint16_t* out, const uint16_t* transposed_secret) const;

  // out (8 x n) += S A, for S (8 x n).
  void add_left_product(uint16_t* out, const uint16_t* secret) const;
};

}  // namespace cipherloom::frodo

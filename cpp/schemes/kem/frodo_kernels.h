#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// FrodoKEM's inner loops. Matrices lie row by row, arithmetic is modulo 2^16, and lengths are
// multiples of 8. No branch or address depends on an entry.
namespace cipherloom::frodo {

// The short side of every matrix but A, and the rows of A that are expanded at a time.
constexpr size_t kSide = 8;

// out (8 x 8) += left (8 x n) times the transpose of right (8 x n).
void add_inner_products(uint16_t* out, const uint16_t* left, const uint16_t* right, size_t n);

// out (8 x n) += weights (8 x 8, with its rows n apart) times strip (8 x n).
void add_combinations(uint16_t* out, const uint16_t* weights, const uint16_t* strip, size_t n);

// Turns uniform words into errors. The lowest bit is the sign, and the magnitude is the number of
// thresholds, each below 2^15, that the other 15 bits exceed.
void sample_errors(uint16_t* words, size_t count, std::span<const uint16_t> thresholds);

}  // namespace cipherloom::frodo

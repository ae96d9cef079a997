#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/base_conversion.h"
#include "math/buffer.h"
#include "math/ntt.h"

namespace cipherloom {

// How key switching splits a polynomial into small digits.
struct DigitShape {
  // Consecutive ciphertext primes that form a group.
  size_t primes_per_group;
  // Digits of each group, at most 6. Above 1, a group is one prime and its residue is cut into bit
  // fields.
  size_t digits_per_group;

  [[nodiscard]] unsigned field_bits() const {
    return static_cast<unsigned>((30 + digits_per_group - 1) / digits_per_group);
  }
};

// Z[x] / (x^n + 1) modulo the ciphertext primes, whose product is Q, and the special primes, whose
// product P only keys use. A polynomial at level l has a row for each of the first l primes.
class Ring {
 public:
  Ring(size_t degree, std::span<const uint32_t> primes, size_t top_level, DigitShape digits)
      : top_level_(top_level), digits_(digits) {
    primes_.reserve(primes.size());
    for (const uint32_t prime : primes) primes_.emplace_back(prime, degree);
  }

  [[nodiscard]] size_t degree() const { return primes_.front().degree(); }
  [[nodiscard]] size_t top_level() const { return top_level_; }
  [[nodiscard]] Base all_primes() const { return primes_; }
  [[nodiscard]] Base primes_at(size_t level) const { return all_primes().first(level); }
  [[nodiscard]] Base special_primes() const { return all_primes().subspan(top_level_); }

  [[nodiscard]] DigitShape digits() const { return digits_; }
  [[nodiscard]] size_t group_count(size_t level) const {
    return (level + digits_.primes_per_group - 1) / digits_.primes_per_group;
  }
  [[nodiscard]] size_t digit_count(size_t level) const {
    return group_count(level) * digits_.digits_per_group;
  }

 private:
  std::vector<Ntt> primes_;
  size_t top_level_;
  DigitShape digits_;
};

// A pair (c0, c1) whose phase c0 + c1 * s is the message plus noise. Both are always transformed,
// with residues in [0, q), and the rows of c1 follow those of c0.
template <typename Word>
struct CiphertextView {
  RowView<Word> rows;
  size_t level = 0;

  RowView<Word> operator[](size_t component) const { return rows.from(component * level); }
  operator CiphertextView<const Word>() const { return {rows, level}; }
};
using Ciphertext = CiphertextView<uint32_t>;
using ConstCiphertext = CiphertextView<const uint32_t>;

}  // namespace cipherloom

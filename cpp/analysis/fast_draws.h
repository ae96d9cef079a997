#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "random/generator.h"

// Random numbers for statistics alone: fast, predictable, and not in constant time.
namespace cipherloom::analysis {

// Four copies of Blackman and Vigna's xoshiro128++, side by side.
class FastRandom {
 public:
  static constexpr size_t kMostWords = 1024;

  explicit FastRandom(Generator& generator);

  // At most kMostWords, valid until the next call of `words`.
  const uint32_t* words(size_t count);
  uint64_t long_word();
  // Exactly uniform on [0, bound).
  int64_t below(int64_t bound);

 private:
  static constexpr size_t kLanes = 4;
  // The compiler's own vector type, which also builds without SIMD.
  typedef uint32_t Lanes __attribute__((vector_size(16)));  // NOLINT(modernize-use-using)

  void fill(uint32_t* out, size_t count);

  Lanes state_[4]{};
  std::array<uint32_t, kMostWords> words_{};
  std::array<uint32_t, 64> spare_{};
  size_t spare_left_ = 0;
};

// A distribution on 16-bit integers. Twelve random bits settle nearly every draw; the others take
// 52 more, so the tails are kept.
class Draws {
 public:
  // masses[i] is the probability of least + i.
  Draws(int least, std::span<const double> masses);
  // Symmetric about zero, with tails[k] = Pr[|x| > k].
  static Draws from_tails(std::span<const double> tails);

  // At most FastRandom::kMostWords. `out` has room for a multiple of four.
  void fill(int16_t* out, size_t count, FastRandom& random) const;

 private:
  static constexpr unsigned kCellBits = 12;
  static constexpr int16_t kUndecided = INT16_MIN;
  [[nodiscard]] int16_t value_at(uint64_t point) const;

  int least_;
  // 2^64 times the probability of each value or less, but the last.
  std::vector<uint64_t> ends_;
  std::array<int16_t, size_t{1} << kCellBits> cells_{};
};

}  // namespace cipherloom::analysis

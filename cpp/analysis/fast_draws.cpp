#include "analysis/fast_draws.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace cipherloom::analysis {

FastRandom::FastRandom(Generator& generator) {
  std::memcpy(state_, generator.next().data(), sizeof state_);
}

// Rounds the count up to a multiple of kLanes.
void FastRandom::fill(uint32_t* out, size_t count) {
  // A structured binding of the array crashes clang-tidy 19.
  Lanes a = state_[0];
  Lanes b = state_[1];
  Lanes c = state_[2];
  Lanes d = state_[3];
  for (size_t start = 0; start < count; start += kLanes) {
    const Lanes sum = a + d;
    const Lanes word = (sum << 7 | sum >> 25) + a;
    std::memcpy(out + start, &word, sizeof word);
    const Lanes shifted = b << 9;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = d << 11 | d >> 21;
  }
  const Lanes next[] = {a, b, c, d};
  std::memcpy(state_, next, sizeof next);
}

const uint32_t* FastRandom::words(size_t count) {
  fill(words_.data(), count);
  return words_.data();
}

uint64_t FastRandom::long_word() {
  if (spare_left_ == 0) fill(spare_.data(), spare_left_ = spare_.size());
  spare_left_ -= 2;
  return spare_[spare_left_] | uint64_t{spare_[spare_left_ + 1]} << 32;
}

int64_t FastRandom::below(int64_t bound) {
  const uint64_t mask = std::bit_ceil(static_cast<uint64_t>(bound)) - 1;
  for (;;) {
    const auto value = static_cast<int64_t>(long_word() & mask);
    if (value < bound) return value;
  }
}

Draws::Draws(int least, std::span<const double> masses) : least_(least) {
  double total = 0;
  for (const double mass : masses.first(masses.size() - 1)) {
    total += mass;
    ends_.push_back(total < 1 ? static_cast<uint64_t>(total * 0x1p64) : UINT64_MAX);
  }
  for (size_t cell = 0; cell < cells_.size(); ++cell) {
    const uint64_t start = uint64_t{cell} << (64 - kCellBits);
    const int16_t first = value_at(start);
    cells_[cell] = first == value_at(start | UINT64_MAX >> kCellBits) ? first : kUndecided;
  }
}

Draws Draws::from_tails(std::span<const double> tails) {
  const size_t reach = tails.size();
  std::vector<double> masses(2 * reach + 1, 1 - tails[0]);
  for (size_t k = 1; k <= reach; ++k) {
    masses[reach - k] = masses[reach + k] = (tails[k - 1] - (k < reach ? tails[k] : 0)) / 2;
  }
  return {-static_cast<int>(reach), masses};
}

int16_t Draws::value_at(uint64_t point) const {
  return static_cast<int16_t>(least_ + (std::ranges::upper_bound(ends_, point) - ends_.begin()));
}

void Draws::fill(int16_t* out, size_t count, FastRandom& random) const {
  constexpr uint64_t kCellMask = (1U << kCellBits) - 1;
  constexpr uint64_t kOnes = 0x0001000100010001;
  const uint32_t* words = random.words(count / 2 + 2);
  for (size_t start = 0; start < count; start += 4) {
    uint64_t bits = 0;
    std::memcpy(&bits, words + start / 2, sizeof bits);
    uint64_t four = 0;
    for (unsigned shift = 0; shift < 64; shift += 16) {
      four |= uint64_t{static_cast<uint16_t>(cells_[bits >> shift & kCellMask])} << shift;
    }
    std::memcpy(out + start, &four, sizeof four);
    // Below 2^14 in magnitude, only kUndecided has two different top bits.
    if (((four ^ four << 1) & kOnes << 15) == 0) continue;
    for (size_t i = start; i < start + 4; ++i, bits >>= 16) {
      if (out[i] != kUndecided) continue;
      out[i] = value_at(bits << (64 - kCellBits) | random.long_word() >> kCellBits);
    }
  }
}

}  // namespace cipherloom::analysis

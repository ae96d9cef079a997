#include "rlwe/scalar_matrix.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <utility>

#include "math/rows.h"
#include "math/words.h"
#include "rlwe/half_products.h"

namespace cipherloom {
namespace {

constexpr size_t kStretch = 512;
constexpr unsigned kMostLimbBits = 15;

}  // namespace

ScalarMatrix::ScalarMatrix(std::span<const int64_t> factors, size_t columns, const Modulus& q,
                           Secrecy secrecy)
    : q_(q), pairs_((columns + 1) / 2), half_bits_((q.bits() + 1) / 2) {
  // Zeros make the numbers of sums and of columns even.
  const size_t sum_pairs = (factors.size() / columns + 1) / 2;
  std::vector<int32_t> rest(4 * sum_pairs * pairs_);
  for (size_t i = 0; i < factors.size(); ++i) {
    rest[i / columns * 2 * pairs_ + i % columns] = words::centre(q.reduce(factors[i]), q.value());
  }
  choose_limbs(rest, 2 * pairs_, secrecy);

  const auto take_limb = [this](int32_t& weight, size_t limb) {
    if (limb + 1 == limb_count_) return weight;
    const int32_t high = (weight + (1 << (limb_bits_ - 1))) >> limb_bits_;
    return std::exchange(weight, high) - high * (1 << limb_bits_);
  };
  weights_.resize(2 * sum_pairs * limb_count_ * pairs_);
  for (size_t sum = 0; sum < 2 * sum_pairs; ++sum) {
    for (size_t limb = 0; limb < limb_count_; ++limb) {
      uint32_t* out = &weights_[2 * (sum / 2 * limb_count_ + limb) * pairs_ + sum % 2];
      for (size_t pair = 0; pair < pairs_; ++pair) {
        int32_t* two = &rest[2 * (sum * pairs_ + pair)];
        out[2 * pair] = words::pair_of(take_limb(two[0], limb), take_limb(two[1], limb));
      }
    }
  }
}

// Halves are in [0, 2^half_bits), so a sum fits a signed word if its positive limbs add up to at
// most 2^(31 - half_bits), and its negative ones likewise.
void ScalarMatrix::choose_limbs(std::span<const int32_t> weights, size_t columns, Secrecy secrecy) {
  uint32_t largest = q_.value() / 2;
  if (secrecy == Secrecy::kPublic) {
    largest = 0;
    uint64_t heaviest = 0;
    for (size_t first = 0; first < weights.size(); first += columns) {
      std::array<uint64_t, 2> by_sign{};
      for (const int32_t weight : weights.subspan(first, columns)) {
        const auto magnitude = static_cast<uint32_t>(std::abs(weight));
        by_sign[weight < 0 ? 1 : 0] += magnitude;
        largest = std::max(largest, magnitude);
      }
      heaviest = std::max({heaviest, by_sign[0], by_sign[1]});
    }
    if (largest >> kMostLimbBits == 0 && heaviest <= uint64_t{1} << (31 - half_bits_)) return;
  }
  // A magnitude of up to 2^(count * bits - 1) gives limbs of up to 2^(bits - 1).
  const auto column_bits = static_cast<unsigned>(std::bit_width(columns - 1));
  limb_bits_ = std::min(kMostLimbBits, 32 - half_bits_ - column_bits);
  limb_count_ = static_cast<unsigned>(std::bit_width(largest)) / limb_bits_ + 1;
}

void ScalarMatrix::apply(std::span<const Sum> sums, std::span<const uint32_t* const> sources,
                         size_t degree) const {
  const size_t n = std::min(degree, kStretch);
  RowBuffer halves(2 * pairs_, n);
  // The low and the high halves' sums for each limb, of one sum and then of another.
  const size_t partial_count = 2 * limb_count_;
  RowBuffer partials(2 * partial_count, n);
  std::vector<ScaledRow> terms(1 + partial_count);
  for (uint32_t k = 0; k < partial_count; ++k) {
    terms[1 + k].factor = q_.power(2, k / 2 * limb_bits_ + k % 2 * half_bits_);
  }
  const auto finish = [&](const Sum& sum, ConstRows partial, size_t start) {
    terms[0] = {as_signed(sum.out + start), sum.own_factor};
    for (size_t k = 0; k < partial_count; ++k) terms[1 + k].row = as_signed(partial[k]);
    sum_scaled_rows(sum.out + start, std::span(terms).subspan(sum.accumulates ? 0 : 1), n, q_);
  };

  const std::array<Rows, 2> partial{partials.rows(), partials.rows().from(partial_count)};
  for (size_t start = 0; start < degree; start += n) {
    for (size_t pair = 0; pair < pairs_; ++pair) {
      const uint32_t* second = sources[std::min(2 * pair + 1, sources.size() - 1)];
      pack_halves({halves[0], pairs_}, pair, {sources[2 * pair] + start, second + start},
                  half_bits_, n);
    }
    const uint32_t* weights = weights_.data();
    for (size_t first = 0; first < sums.size(); first += 2) {
      for (size_t k = 0; k < partial_count; k += 2, weights += 2 * pairs_) {
        sum_halves({partial[0][k], partial[0][k + 1], partial[1][k], partial[1][k + 1]},
                   {halves[0], pairs_}, weights, n);
      }
      finish(sums[first], partial[0], start);
      if (first + 1 < sums.size()) finish(sums[first + 1], partial[1], start);
    }
  }
}

}  // namespace cipherloom

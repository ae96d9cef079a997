#include "schemes/paillier/matching.h"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <vector>

namespace cipherloom::paillier {
namespace {

using Ring = big::SquareModulus;

// A hash's bits, and one for the weight's sign.
constexpr size_t kSelectorBits = kHashBits + 1;
// Tables then take at most 10 MB.
constexpr size_t kWidestWindow = 11;

// Gives start * (the product of the factors that a selector's bits pick), from a table for each
// window of bits.
class WindowTables {
 public:
  WindowTables(const Ring& ring, const Ciphertext& start, std::span<const Ciphertext> factors,
               size_t lookups)
      : ring_(ring), width_(cheapest_width(lookups)) {
    for (size_t first = 0; first < kSelectorBits; first += width_) {
      auto& table = tables_.emplace_back(size_t{1} << std::min(width_, kSelectorBits - first));
      table[0] = first == 0 ? start : ring.one();
      for (size_t i = 1; i < table.size(); ++i) {
        const auto lowest = static_cast<size_t>(std::countr_zero(i));
        ring.multiply(table[i], table[i & (i - 1)], factors[first + lowest]);
      }
    }
  }

  [[nodiscard]] Ciphertext product(uint64_t selector) const {
    const auto digit = [&](size_t window) {
      return static_cast<size_t>(selector >> (window * width_)) & (tables_[window].size() - 1);
    };
    Ciphertext result = tables_[0][digit(0)];
    for (size_t window = 1; window < tables_.size(); ++window) {
      if (digit(window) != 0) ring_.multiply(result, result, tables_[window][digit(window)]);
    }
    return result;
  }

 private:
  static size_t cheapest_width(size_t lookups) {
    const auto products = [&](size_t width) {
      const size_t windows = (kSelectorBits + width - 1) / width;
      const size_t last_width = kSelectorBits - (windows - 1) * width;
      return (windows - 1) * ((size_t{1} << width) + lookups) + (size_t{1} << last_width);
    };
    size_t best = 1;
    for (size_t width = 2; width <= kWidestWindow; ++width) {
      if (products(width) < products(best)) best = width;
    }
    return best;
  }

  const Ring& ring_;
  size_t width_;
  std::vector<std::vector<Ciphertext>> tables_;
};

// For an exponent of at least 1.
Ciphertext small_power(const Ring& ring, const Ciphertext& base, uint32_t exponent) {
  Ciphertext result = base;
  for (uint32_t bit = std::bit_floor(exponent) / 2; bit != 0; bit /= 2) {
    ring.square(result);
    if ((exponent & bit) != 0) ring.multiply(result, result, base);
  }
  return result;
}

}  // namespace

// XNOR(x, b) = (1 - x) + b (2x - 1). The first terms add up to the same 61 - sum(x) for every hash,
// so one inversion serves the whole query. The complement of a hash has 61 - k equal bits, and
// taking off 61 gives -k, which a negative weight needs.
bool match_variable_time(uint8_t* out, const PublicKey& key, const uint8_t* query,
                         const uint8_t* ones, std::span<const uint64_t> hashes,
                         const int32_t* weights) {
  const Ring& ring = key.ring();
  const Ciphertext plus_one = key.embed(ones);
  Ciphertext minus_one = plus_one;
  ring.invert(minus_one);

  std::vector<Ciphertext> factors(kSelectorBits);
  Ciphertext zero_bits = ring.one();
  for (size_t j = 0; j < kHashBits; ++j) {
    factors[j] = key.read(query + j * key.ciphertext_bytes());
    ring.multiply(zero_bits, zero_bits, factors[j]);
    ring.square(factors[j]);
    ring.multiply(factors[j], factors[j], minus_one);
  }
  factors[kHashBits] = small_power(ring, minus_one, kHashBits);
  if (!ring.invert(zero_bits)) return false;
  ring.multiply(zero_bits, zero_bits, small_power(ring, plus_one, kHashBits));

  const WindowTables tables(ring, zero_bits, factors, hashes.size());
  for (size_t i = 0; i < hashes.size(); ++i) {
    // A hash's top bits are zeros, so its complement also selects the last factor.
    const Ciphertext equal_bits = tables.product(weights[i] < 0 ? ~hashes[i] : hashes[i]);
    const auto magnitude = static_cast<uint32_t>(std::abs(weights[i]));
    key.write(out + i * key.ciphertext_bytes(), small_power(ring, equal_bits, magnitude));
  }
  return true;
}

}  // namespace cipherloom::paillier

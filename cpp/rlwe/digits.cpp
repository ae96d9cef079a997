#include "rlwe/digits.h"

#include <algorithm>

#include "math/rows.h"

namespace cipherloom {

Digits::Digits(const Ring& ring, ConstRows transformed, size_t level)
    : ring_(ring),
      transformed_(transformed),
      level_(level),
      scratch_(ring.digit_count(level), ring.degree()),
      current_(ring.digit_count(level)),
      products_(current_.size()) {
  if (ring.digits().digits_per_group > 1) {
    cut_into_fields();
    return;
  }
  const size_t width = ring.digits().primes_per_group;
  groups_.reserve(current_.size());
  for (size_t first = 0; first < level; first += width) {
    const size_t count = std::min(width, level - first);
    groups_.emplace_back(ring.all_primes().subspan(first, count), transformed.from(first));
  }
}

void Digits::cut_into_fields() {
  const size_t count = ring_.digits().digits_per_group;
  const unsigned bits = ring_.digits().field_bits();
  const int32_t half = 1 << (bits - 1);
  fields_ = RowBuffer(level_ * count, ring_.degree());
  for (size_t i = 0; i < level_; ++i) {
    ring_.all_primes()[i].inverse(as_signed(fields_[i * count]), transformed_[i]);
    for (size_t field = i * count; field + 1 < (i + 1) * count; ++field) {
      int32_t* low = as_signed(fields_[field]);
      int32_t* high = as_signed(fields_[field + 1]);
      for (size_t j = 0; j < transformed_.degree; ++j) {
        high[j] = (low[j] + half) >> bits;
        low[j] -= high[j] * 2 * half;
      }
    }
  }
}

std::span<const uint32_t* const> Digits::select_prime(size_t prime) {
  prime_ = prime;
  const Ntt& target = ring_.all_primes()[prime];
  for (size_t digit = 0; digit < current_.size(); ++digit) {
    uint32_t* row = scratch_[digit];
    if (!fields_.empty()) {
      const ScaledRow field{as_signed(fields_[digit]), 1};
      target.forward(row, {&field, 1});
    } else if (prime < level_ && prime / ring_.digits().primes_per_group == digit) {
      // Modulo its own primes, a digit is the polynomial itself.
      current_[digit] = transformed_[prime];
      continue;
    } else {
      target.forward(row, groups_[digit].terms(target.modulus()));
    }
    current_[digit] = row;
  }
  return current_;
}

void Digits::multiply(uint32_t* out, const SwitchingKey& key, size_t component,
                      const uint32_t* addend) {
  for (size_t digit = 0; digit < current_.size(); ++digit) {
    products_[digit] = {current_[digit], key.row(digit, component, prime_)};
  }
  sum_products(out, products_, addend, ring_.degree(), ring_.all_primes()[prime_].modulus());
}

}  // namespace cipherloom

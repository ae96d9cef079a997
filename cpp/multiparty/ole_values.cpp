#include "multiparty/ole_values.h"

#include <bit>
#include <vector>

#include "math/declassify.h"
#include "math/residues.h"
#include "math/rows.h"

namespace cipherloom::ole {

void encode_values(int32_t* out, const bfv::PlainSpace& space, std::span<const double> values,
                   int64_t t, Limbs mask) {
  constexpr uint64_t kLimbMask = (uint64_t{1} << kLimbBits) - 1;
  const size_t n = values.size();
  RowBuffer limbs(2, n, Secrecy::kSecret);
  for (size_t j = 0; j < n; ++j) {
    // A cast would compile to branches on the value's range.
    const uint64_t value = std::bit_cast<uint64_t>(values[j] + kRoundingOffset) -
                           std::bit_cast<uint64_t>(kRoundingOffset);
    limbs[0][j] = static_cast<uint32_t>(value & kLimbMask);
    limbs[1][j] = static_cast<uint32_t>(value >> kLimbBits);
  }
  const int32_t* words = as_signed(limbs[0]);
  if (space.limb_count() == 1) {
    const Modulus p = space.narrow();
    reduce_limbs(limbs[0], {words, 2}, 1, nullptr, n, p);
    if (mask.count > 0) reduce_limbs(limbs[0], mask, p.reduce(t), words, n, p);
  }
  space.encode(out, words);
}

void join_digits(double* out, ConstRows digits, std::span<const uint32_t> radices, int64_t t) {
  const Residues residues(t);
  std::vector<int64_t> place_values(radices.size(), 1);
  for (size_t i = 1; i < radices.size(); ++i) {
    LongSum product;
    product.add(place_values[i - 1], radices[i - 1]);
    place_values[i] = residues.reduce(product);
  }
  for (size_t j = 0; j < digits.degree; ++j) {
    LongSum sum;
    for (size_t i = 0; i < radices.size(); ++i) sum.add(as_signed(digits[i])[j], place_values[i]);
    out[j] = static_cast<double>(residues.reduce(sum));
  }
}

void sample_values(std::span<double> out, int64_t t, Generator& generator) {
  const uint64_t mask = (uint64_t{1} << Residues(t).bits()) - 1;
  for (size_t filled = 0; filled < out.size();) {
    const Generator::Batch& batch = generator.next();
    for (size_t i = 0; i < batch.size() && filled < out.size(); i += 2) {
      const auto value = static_cast<int64_t>((batch[i] | uint64_t{batch[i + 1]} << 32) & mask);
      out[filled] = static_cast<double>(value);
      // Draws are independent, so which ones are rejected says nothing about those that are kept.
      filled += static_cast<size_t>(declassified(value < t));
    }
  }
}

}  // namespace cipherloom::ole

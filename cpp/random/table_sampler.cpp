#include "random/table_sampler.h"

#include <algorithm>
#include <array>
#include <cstring>

#include "math/buffer.h"
#include "math/declassify.h"
#include "math/words.h"

namespace cipherloom {

TableSampler::TableSampler(std::span<const double> tails) {
  for (const double tail : tails) {
    thresholds_.push_back(static_cast<int64_t>(std::min(tail, 1 - 0x1p-53) * 0x1p63));
  }
}

void TableSampler::sample(int16_t* out, size_t count, Generator& generator) const {
  constexpr size_t kGroup = Generator::kBatchWords / 2;
  // Eight sums stay in registers while the table passes.
  constexpr size_t kStrip = 8;
  std::array<uint64_t, kGroup> words{};
  for (size_t start = 0; start < count; start += kStrip) {
    if (start % kGroup == 0) std::memcpy(words.data(), generator.next().data(), sizeof words);
    const uint64_t* strip = &words[start % kGroup];
    std::array<uint64_t, kStrip> sizes{};
    for (const int64_t threshold : thresholds_) {
      for (size_t i = 0; i < kStrip; ++i) {
        sizes[i] += ((strip[i] >> 1) - static_cast<uint64_t>(threshold)) >> 63;
      }
    }
    for (size_t i = 0; i < std::min(kStrip, count - start); ++i) {
      const uint64_t negative = words::wide_sign_mask(static_cast<int64_t>(strip[i] << 63));
      out[start + i] = static_cast<int16_t>((sizes[i] ^ negative) - negative);
    }
    wipe(sizes.data(), sizeof sizes);
  }
  wipe(words.data(), sizeof words);
}

void sample_residues(int64_t* out, size_t count, const Residues& ring, Generator& generator) {
  const size_t step = ring.bits() > 32 ? 2 : 1;
  const uint64_t mask = (uint64_t{1} << ring.bits()) - 1;
  for (size_t filled = 0; filled < count;) {
    const Generator::Batch& batch = generator.next();
    for (size_t i = 0; i < batch.size() && filled < count; i += step) {
      out[filled] = static_cast<int64_t>((batch[i] | uint64_t{batch[i + step - 1]} << 32) & mask);
      // Draws are independent, so which ones are rejected says nothing about those that are kept.
      filled += static_cast<size_t>(declassified(out[filled] < ring.modulus()));
    }
  }
}

}  // namespace cipherloom

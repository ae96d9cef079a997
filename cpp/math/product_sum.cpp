#include "math/product_sum.h"

#include <algorithm>

#include "math/block_product.h"
#include "math/modulus.h"

namespace cipherloom::big {
namespace {

constexpr size_t kProductsPerSum = size_t{1} << (64 - 2 * kBits);
static_assert(2 * kMostLimbs < kProductsPerSum);

}  // namespace

uint32_t negative_inverse(uint32_t odd) { return (0 - invert_odd(odd)) & kLimbMask; }

void ProductSum::add(const Natural& x) {
  for (size_t i = 0; i < count_; ++i) sums_[i] += x[i];
}

void ProductSum::add_product(const Natural& x, const Natural& y) {
  for (size_t i = 0; i < count_; i += kBlock) add_block_product(&sums_[i], &x[i], &y[0], count_);
}

void ProductSum::add_twice_product(const Natural& x, const Natural& y) {
  for (size_t i = 0; i < count_; i += kBlock) {
    add_block_product(&sums_[i], doubled(&x[i]), &y[0], count_);
  }
}

void ProductSum::add_square(const Natural& x) {
  for (size_t i = 0; i < count_; i += kBlock) {
    const uint32_t* block = &x[i];
    add_block_product(&sums_[2 * i], block, block, kBlock);
    add_block_product(&sums_[2 * i + kBlock], doubled(block), block + kBlock, count_ - i - kBlock);
  }
}

void ProductSum::take_reduced(Natural& out, Natural& quotient, const Natural& m, uint32_t inverse) {
  // The reduction adds a third product to each sum.
  if (3 * count_ >= kProductsPerSum) carry();
  uint64_t carried = 0;
  for (size_t i = 0; i < count_; i += kBlock) {
    // The block of the quotient that clears these four limbs.
    std::array<uint64_t, kBlock> digits{};
#pragma unroll
    for (size_t j = 0; j < kBlock; ++j) {
      uint64_t column = sums_[i + j];
      for (size_t k = 0; k < j; ++k) column += digits[k] * m[j - k];
      column += carried;
      digits[j] = (column * inverse) & kLimbMask;
      carried = (column + digits[j] * m[0]) >> kBits;
      quotient[i + j] = static_cast<uint32_t>(digits[j]);
    }
    add_block_product(&sums_[i], &quotient[i], &m[0], count_);
  }
  for (size_t i = 0; i < count_; ++i) {
    carried += sums_[count_ + i];
    out[i] = static_cast<uint32_t>(carried) & kLimbMask;
    carried >>= kBits;
  }
  clear();
}

void ProductSum::take_bytes(std::span<uint8_t> out) {
  carry();
  for (size_t i = 0; i < out.size(); ++i) {
    const size_t limb = 8 * i / kBits;
    const uint64_t pair = sums_[limb] | (sums_[limb + 1] << kBits);
    out[i] = static_cast<uint8_t>(pair >> (8 * i % kBits));
  }
  clear();
}

const uint32_t* ProductSum::doubled(const uint32_t* block) {
  for (size_t j = 0; j < kBlock; ++j) doubled_[j] = 2 * block[j];
  return doubled_.data();
}

void ProductSum::carry() {
  uint64_t carried = 0;
  for (size_t i = 0; i < 2 * count_; ++i) {
    carried += sums_[i];
    sums_[i] = carried & kLimbMask;
    carried >>= kBits;
  }
}

void ProductSum::clear() { std::fill_n(sums_.begin(), 2 * count_, 0); }

}  // namespace cipherloom::big

#pragma once

#include <cstddef>
#include <cstdint>

namespace cipherloom {

constexpr int kLargestSmallValue = 511;

// The inner product, for |small[i]| <= kLargestSmallValue. Its time depends on n alone.
int64_t short_dot(const int16_t* any, const int16_t* small, size_t n);

}  // namespace cipherloom

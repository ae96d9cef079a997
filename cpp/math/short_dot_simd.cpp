#include <algorithm>

#include "math/lanes.h"
#include "math/short_dot.h"

namespace cipherloom {

int64_t short_dot(const int16_t* any, const int16_t* small, size_t n) {
  using namespace lanes;
  constexpr size_t kStep = 32;
  // A lane then holds 128 products, each below 2^24.
  constexpr size_t kBlock = 512;
  const auto pairs = [&](size_t at) {
    return wasm_i32x4_dot_i16x8(load(any + at), load(small + at));
  };
  Vector totals = splat(0);
  size_t i = 0;
  for (const size_t whole = n - n % kStep; i < whole;) {
    Vector sums = splat(0);
    for (const size_t end = std::min(whole, i + kBlock); i < end; i += kStep) {
      sums = add(sums, add(add(pairs(i), pairs(i + 8)), add(pairs(i + 16), pairs(i + 24))));
    }
    totals = wasm_i64x2_add(totals, wasm_i64x2_add(wasm_i64x2_extend_low_i32x4(sums),
                                                   wasm_i64x2_extend_high_i32x4(sums)));
  }
  int64_t total = wasm_i64x2_extract_lane(totals, 0) + wasm_i64x2_extract_lane(totals, 1);
  for (; i < n; ++i) total += any[i] * small[i];
  return total;
}

}  // namespace cipherloom

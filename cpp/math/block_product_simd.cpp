#include "math/block_product.h"
#include "math/lanes.h"

namespace cipherloom::big {

void add_block_product(uint64_t* sums, const uint32_t* block, const uint32_t* y, size_t count) {
  using namespace lanes;
  if (count == 0) return;
  const Vector x0 = splat(block[0]);
  const Vector x1 = splat(block[1]);
  const Vector x2 = splat(block[2]);
  const Vector x3 = splat(block[3]);
  // yi holds the four limbs from y[at - i] on.
  const auto accumulate = [&](size_t at, Vector y0, Vector y1, Vector y2, Vector y3) {
    const Wide total = Wide{load(sums + at), load(sums + at + 2)}
                           .plus(multiply_wide(x0, y0))
                           .plus(multiply_wide(x1, y1))
                           .plus(multiply_wide(x2, y2))
                           .plus(multiply_wide(x3, y3));
    store(sums + at, total.first);
    store(sums + at + 2, total.second);
  };
  // At either end, zeros stand for the limbs outside y.
  const auto accumulate_edge = [&](size_t at, Vector before, Vector here) {
    accumulate(at, here, wasm_i32x4_shuffle(before, here, 3, 4, 5, 6),
               wasm_i32x4_shuffle(before, here, 2, 3, 4, 5),
               wasm_i32x4_shuffle(before, here, 1, 2, 3, 4));
  };
  accumulate_edge(0, splat(0), load(y));
  for (size_t at = kWidth; at < count; at += kWidth) {
    accumulate(at, load(y + at), load(y + at - 1), load(y + at - 2), load(y + at - 3));
  }
  accumulate_edge(count, load(y + count - kWidth), splat(0));
}

}  // namespace cipherloom::big

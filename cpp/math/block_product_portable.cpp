#include "math/block_product.h"

namespace cipherloom::big {

void add_block_product(uint64_t* sums, const uint32_t* block, const uint32_t* y, size_t count) {
  for (size_t i = 0; i < 4; ++i) {
    for (size_t j = 0; j < count; ++j) sums[i + j] += uint64_t{block[i]} * y[j];
  }
}

}  // namespace cipherloom::big

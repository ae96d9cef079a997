#pragma once

#include <cstddef>
#include <cstdint>

namespace cipherloom::big {

// sums[i + j] += block[i] * y[j] for i < 4 and j < count, a multiple of 4. There must be count + 4
// sums, and the caller sees to it that none overflows.
void add_block_product(uint64_t* sums, const uint32_t* block, const uint32_t* y, size_t count);

}  // namespace cipherloom::big

#include "math/automorphism.h"
#include "math/lanes.h"

namespace cipherloom {

void Automorphism::apply(uint32_t* out, const uint32_t* row) const {
  for (const uint32_t source : sources_) {
    const v128_t order = lanes::load(byte_orders_[source % 4].data());
    lanes::store(out, wasm_i8x16_swizzle(lanes::load(row + (source & ~3U)), order));
    out += lanes::kWidth;
  }
}

}  // namespace cipherloom

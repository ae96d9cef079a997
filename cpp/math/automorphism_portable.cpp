#include "math/automorphism.h"

namespace cipherloom {

void Automorphism::apply(uint32_t* out, const uint32_t* row) const {
  for (const uint32_t source : sources_) {
    for (size_t word = 0; word < 4; ++word) {
      *out++ = row[(source & ~3U) + byte_orders_[source % 4][4 * word] / 4];
    }
  }
}

}  // namespace cipherloom

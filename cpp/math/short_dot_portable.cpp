#include "math/short_dot.h"

namespace cipherloom {

int64_t short_dot(const int16_t* any, const int16_t* small, size_t n) {
  int64_t total = 0;
  for (size_t i = 0; i < n; ++i) total += any[i] * small[i];
  return total;
}

}  // namespace cipherloom

#include "math/lanes.h"
#include "multiparty/ole_digits.h"

namespace cipherloom::ole {

void remove_digit(int32_t* x, const int32_t* digit, uint32_t factor, size_t n, const Modulus& p) {
  using namespace lanes;
  const Vector offset = splat(difference_offset(p));
  const ShoupVector w = splat(p.prepare(factor));
  const Vector bound = splat(p.value());
  const Vector largest = splat((p.value() - 1) / 2);
  for (size_t i = 0; i < n; i += kWidth) {
    const Vector difference = add(subtract(load(x + i), load(digit + i)), offset);
    store(x + i, centre(reduce_once(multiply_lazy(difference, w, bound), bound), bound, largest));
  }
}

}  // namespace cipherloom::ole

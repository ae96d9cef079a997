#include "math/words.h"
#include "multiparty/ole_digits.h"

namespace cipherloom::ole {

void remove_digit(int32_t* x, const int32_t* digit, uint32_t factor, size_t n, const Modulus& p) {
  const uint32_t offset = difference_offset(p);
  const ShoupConstant w = p.prepare(factor);
  for (size_t i = 0; i < n; ++i) {
    const uint32_t difference = static_cast<uint32_t>(x[i] - digit[i]) + offset;
    const uint32_t product = words::multiply_lazy(difference, w, p.value());
    x[i] = words::centre(words::reduce_once(product, p.value()), p.value());
  }
}

}  // namespace cipherloom::ole

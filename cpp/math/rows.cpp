#include "math/rows.h"

#include <algorithm>
#include <array>

#include "math/buffer.h"

namespace cipherloom {

void sum_products(uint32_t* out, std::span<const RowProduct> products, const uint32_t* addend,
                  size_t n, const Modulus& p) {
  while (!products.empty()) {
    const size_t count = std::min(products.size(), kMaxLazyProducts);
    sum_few_products(out, products.first(count), addend, n, p);
    products = products.subspan(count);
    addend = out;
  }
}

void multiply_rows(uint32_t* out, const uint32_t* x, const uint32_t* y, const uint32_t* addend,
                   size_t n, const Modulus& p) {
  const RowProduct product{x, y};
  sum_few_products(out, {&product, 1}, addend, n, p);
}

void sum_scaled_rows(uint32_t* out, std::span<const ScaledRow> terms, size_t n, const Modulus& p) {
  std::array<ScaledRow, kMaxScaledRows> chunk{};
  size_t carried = 0;
  while (!terms.empty()) {
    const size_t count = std::min(terms.size(), kMaxScaledRows - carried);
    std::copy_n(terms.begin(), count, chunk.data() + carried);
    sum_few_scaled_rows(out, {chunk.data(), carried + count}, n, p);
    terms = terms.subspan(count);
    chunk[0] = {as_signed(out), 1};
    carried = 1;
  }
}

void scale_row(uint32_t* out, const int32_t* row, uint32_t factor, size_t n, const Modulus& p) {
  const ScaledRow term{row, factor};
  sum_few_scaled_rows(out, {&term, 1}, n, p);
}

}  // namespace cipherloom

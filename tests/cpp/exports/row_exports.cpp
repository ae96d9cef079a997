#include <vector>

#include "math/rows.h"
#include "wasm/boundary.h"

namespace cipherloom {

CIPHERLOOM_EXPORT(test_add_rows)
void test_add_rows(uint32_t* out, const uint32_t* x, const uint32_t* y, size_t n, uint32_t p) {
  add_rows(out, x, y, n, Modulus(p));
}

CIPHERLOOM_EXPORT(test_subtract_rows)
void test_subtract_rows(uint32_t* out, const uint32_t* x, const uint32_t* y, size_t n, uint32_t p) {
  subtract_rows(out, x, y, n, Modulus(p));
}

CIPHERLOOM_EXPORT(test_centre_row)
void test_centre_row(int32_t* out, const uint32_t* x, size_t n, uint32_t p) {
  centre_row(out, x, n, Modulus(p));
}

CIPHERLOOM_EXPORT(test_multiply_rows)
void test_multiply_rows(uint32_t* out, const uint32_t* x, const uint32_t* y, const uint32_t* addend,
                        size_t n, uint32_t p) {
  multiply_rows(out, x, y, addend, n, Modulus(p));
}

CIPHERLOOM_EXPORT(test_sum_products)
void test_sum_products(uint32_t* out, const uint32_t* const* xs, const uint32_t* const* ys,
                       size_t count, const uint32_t* addend, size_t n, uint32_t p) {
  std::vector<RowProduct> products(count);
  for (size_t k = 0; k < count; ++k) products[k] = {xs[k], ys[k]};
  (count <= kMaxLazyProducts ? sum_few_products : sum_products)(out, products, addend, n,
                                                                Modulus(p));
}

CIPHERLOOM_EXPORT(test_scale_row)
void test_scale_row(uint32_t* out, const int32_t* row, uint32_t factor, size_t n, uint32_t p) {
  scale_row(out, row, factor, n, Modulus(p));
}

CIPHERLOOM_EXPORT(test_sum_scaled_rows)
void test_sum_scaled_rows(uint32_t* out, const int32_t* const* rows, const uint32_t* factors,
                          size_t count, size_t n, uint32_t p) {
  std::vector<ScaledRow> terms(count);
  for (size_t k = 0; k < count; ++k) terms[k] = {rows[k], factors[k]};
  (count <= kMaxScaledRows ? sum_few_scaled_rows : sum_scaled_rows)(out, terms, n, Modulus(p));
}

CIPHERLOOM_EXPORT(test_round_fractions)
double test_round_fractions(int32_t* out, const int32_t* const* rows, const uint32_t* moduli,
                            size_t count, size_t n) {
  std::vector<FractionRow> fractions(count);
  for (size_t k = 0; k < count; ++k) fractions[k] = {rows[k], 1.0 / moduli[k]};
  return round_fractions(out, fractions, n);
}

}  // namespace cipherloom

#include "math/ntt.h"

namespace cipherloom {
namespace {

uint32_t primitive_root(const Modulus& modulus, size_t order) {
  const uint32_t group_order = modulus.value() - 1;
  uint32_t candidate = 2;
  while (modulus.power(candidate, group_order / 2) == 1) ++candidate;
  return modulus.power(candidate, group_order / static_cast<uint32_t>(order));
}

void fill_twiddles(Rows table, const Modulus& modulus, uint32_t root) {
  uint32_t power = 1;
  for (size_t exponent = 0; exponent < table.degree; ++exponent) {
    const size_t k = reverse_bits(exponent, table.degree);
    table[0][k] = power;
    table[1][k] = modulus.prepare(power).quotient;
    power = modulus.multiply(power, root);
  }
}

}  // namespace

size_t reverse_bits(size_t index, size_t size) {
  size_t reversed = 0;
  for (; size > 1; size /= 2, index /= 2) reversed = 2 * reversed + index % 2;
  return reversed;
}

Ntt::Ntt(uint32_t prime, size_t degree) : modulus_(prime), degree_(degree), tables_(4, degree) {
  const uint32_t root = primitive_root(modulus_, 2 * degree);
  fill_twiddles(tables_.rows(), modulus_, root);
  fill_twiddles(tables_.rows().from(2), modulus_, modulus_.invert(root));
}

Ntt::LastLayer Ntt::last_layer(uint32_t factor) const {
  // n divides p - 1, so -(p - 1) / n is its inverse.
  const uint32_t p = modulus_.value();
  const uint32_t scale = modulus_.multiply(factor, p - (p - 1) / static_cast<uint32_t>(degree_));
  return {modulus_.prepare(scale),
          modulus_.prepare(modulus_.multiply(scale, inverse_twiddles().values[1]))};
}

}  // namespace cipherloom

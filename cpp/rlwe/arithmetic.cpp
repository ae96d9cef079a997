#include "rlwe/arithmetic.h"

#include "math/rows.h"

namespace cipherloom {
namespace {

// Calls action(component, prime index, modulus) for each row of a ciphertext.
template <typename Action>
void for_each_row(const Ring& ring, size_t level, Action action) {
  for (size_t i = 0; i < level; ++i) {
    for (size_t k = 0; k < 2; ++k) action(k, i, ring.all_primes()[i].modulus());
  }
}

}  // namespace

void add(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext y) {
  for_each_row(ring, out.level, [&](size_t k, size_t i, const Modulus& q) {
    add_rows(out[k][i], x[k][i], y[k][i], ring.degree(), q);
  });
}

void subtract(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext y) {
  for_each_row(ring, out.level, [&](size_t k, size_t i, const Modulus& q) {
    subtract_rows(out[k][i], x[k][i], y[k][i], ring.degree(), q);
  });
}

void add_to_phase(Ciphertext x, const Ring& ring, ConstRows addend) {
  for (size_t i = 0; i < x.level; ++i) {
    add_rows(x[0][i], x[0][i], addend[i], ring.degree(), ring.all_primes()[i].modulus());
  }
}

void prepare_multiplicand(Rows out, Base base, Limbs coefficients) {
  for (size_t i = 0; i < base.size(); ++i) {
    const Modulus& q = base[i].modulus();
    transform_limbs(out[i], coefficients, q.montgomery_factor(), nullptr, base[i]);
  }
}

void multiply_by_polynomial(Ciphertext out, const Ring& ring, ConstCiphertext x,
                            ConstRows multiplicand) {
  for_each_row(ring, out.level, [&](size_t k, size_t i, const Modulus& q) {
    multiply_rows(out[k][i], x[k][i], multiplicand[i], nullptr, ring.degree(), q);
  });
}

void multiply_by_scalar(Ciphertext out, const Ring& ring, ConstCiphertext x, double factor) {
  for_each_row(ring, out.level, [&](size_t k, size_t i, const Modulus& q) {
    scale_row(out[k][i], as_signed(x[k][i]), q.reduce_whole(factor), ring.degree(), q);
  });
}

void tensor_row(uint32_t* out, size_t power, RowPair x, RowPair y, const Ntt& prime) {
  const std::array<RowProduct, 2> products{{{x[power / 2], y[(power + 1) / 2]}, {x[1], y[0]}}};
  sum_products(out, {products.data(), power == 1 ? 2U : 1U}, nullptr, prime.degree(),
               prime.modulus());
}

}  // namespace cipherloom

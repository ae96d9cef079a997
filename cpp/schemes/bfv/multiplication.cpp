#include "schemes/bfv/multiplication.h"

#include <array>
#include <utility>

#include "math/rows.h"
#include "rlwe/arithmetic.h"
#include "rlwe/key_switching.h"

namespace cipherloom::bfv {
namespace {

// The centred polynomial, ready to be reduced modulo other primes.
BaseConversion lift(ConstRows polynomial, Base base) {
  BaseConversion lifted(base);
  for (size_t i = 0; i < base.size(); ++i) lifted.load(i, polynomial[i]);
  lifted.make_exact();
  return lifted;
}

// round(B * polynomial / Q), in base B. It is (B * y - [B * y]_Q) / Q, or -[B * y]_Q / Q modulo B.
BaseConversion switch_base(ConstRows polynomial, Base from, Base to) {
  BaseConversion remainder(from);
  for (size_t i = 0; i < from.size(); ++i) {
    remainder.load(i, polynomial[i], product_modulo(to, from[i].modulus()));
  }
  remainder.make_exact();
  BaseConversion switched(to);
  for (size_t j = 0; j < to.size(); ++j) {
    const Modulus& b = to[j].modulus();
    const uint32_t factor = b.negate(b.invert(product_modulo(from, b)));
    remainder.emit(switched.scaled_row(j), b, b.multiply(factor, switched.scale(j)));
  }
  switched.make_exact();
  return switched;
}

// t / B times the tensor product modulo Q, as three transformed polynomials.
RowBuffer scaled_tensor(ConstCiphertext x, const std::array<BaseConversion, 2>& y, Base base,
                        Base auxiliary, const PlainSpace& space) {
  RowBuffer tensor(3 * base.size(), x.rows.degree);
  RowBuffer y_rows(2, x.rows.degree);
  for (size_t i = 0; i < base.size(); ++i) {
    const Modulus& q = base[i].modulus();
    const uint32_t factor = q.multiply(space.modulo(q), q.invert(product_modulo(auxiliary, q)));
    for (size_t k = 0; k < 2; ++k) {
      y[k].emit(y_rows[k], q, q.multiply(factor, q.montgomery_factor()));
      base[i].forward(y_rows[k]);
    }
    for (size_t power = 0; power < 3; ++power) {
      tensor_row(tensor[power * base.size() + i], power, {x[0][i], x[1][i]}, {y_rows[0], y_rows[1]},
                 base[i]);
    }
  }
  return tensor;
}

// t times the tensor product modulo B: what must be taken away to make the division by B exact.
// It uses up y.
std::array<BaseConversion, 3> tensor_remainders(ConstCiphertext x, std::array<BaseConversion, 2> y,
                                                Base base, Base auxiliary,
                                                const PlainSpace& space) {
  const std::array<BaseConversion, 2> lifted{lift(x[0], base), lift(x[1], base)};
  std::array<BaseConversion, 3> remainders{BaseConversion(auxiliary), BaseConversion(auxiliary),
                                           BaseConversion(auxiliary)};
  RowBuffer x_rows(2, x.rows.degree);
  for (size_t j = 0; j < auxiliary.size(); ++j) {
    const Modulus& b = auxiliary[j].modulus();
    for (size_t k = 0; k < 2; ++k) {
      lifted[k].emit(x_rows[k], b, b.multiply(space.modulo(b), b.montgomery_factor()));
      auxiliary[j].forward(x_rows[k]);
      auxiliary[j].forward(y[k].scaled_row(j));
    }
    for (size_t power = 0; power < 3; ++power) {
      // y's rows carry the scale that a conversion from B needs, and so does the product.
      uint32_t* row = remainders[power].scaled_row(j);
      tensor_row(row, power, {x_rows[0], x_rows[1]}, {y[0].scaled_row(j), y[1].scaled_row(j)},
                 auxiliary[j]);
      auxiliary[j].inverse(as_signed(row), row);
    }
  }
  return remainders;
}

}  // namespace

void multiply(Ciphertext out, const Ring& ring, Base auxiliary, const PlainSpace& space,
              ConstCiphertext x, ConstCiphertext y, const SwitchingKey& relinearization_key) {
  const size_t level = out.level;
  const Base base = ring.primes_at(level);
  auxiliary = auxiliary.first(level);

  std::array<BaseConversion, 2> switched{switch_base(y[0], base, auxiliary),
                                         switch_base(y[1], base, auxiliary)};
  RowBuffer tensor = scaled_tensor(x, switched, base, auxiliary, space);
  const auto remainders = tensor_remainders(x, std::move(switched), base, auxiliary, space);

  RowBuffer corrections(2 * level + 1, ring.degree());
  const Rows quadratic = tensor.rows().from(2 * level);
  uint32_t* last_correction = corrections[2 * level];
  for (size_t i = 0; i < level; ++i) {
    const Modulus& q = base[i].modulus();
    const uint32_t factor = q.negate(q.invert(product_modulo(auxiliary, q)));
    for (size_t k = 0; k < 2; ++k) remainders[k].emit(corrections[k * level + i], q, factor);
    remainders[2].emit(last_correction, q, factor);
    base[i].forward(last_correction);
    add_rows(quadratic[i], quadratic[i], last_correction, ring.degree(), q);
  }
  relinearize(out, ring, {{tensor.rows(), level}, {corrections.rows(), level}, quadratic},
              relinearization_key);
}

}  // namespace cipherloom::bfv

#include "schemes/bfv/product_factors.h"

#include "math/rows.h"

namespace cipherloom::bfv {
namespace {

// The centred polynomial, ready to be reduced modulo other primes.
BaseConversion lift(ConstRows polynomial, Base base) {
  BaseConversion lifted(base, polynomial);
  lifted.make_exact();
  return lifted;
}

// round(B * polynomial / Q), in base B. It is (B * y - [B * y]_Q) / Q, or -[B * y]_Q / Q modulo B.
BaseConversion switch_base(ConstRows polynomial, const BaseConversion* lifted, Base from, Base to) {
  BaseConversion remainder(from);
  for (size_t i = 0; i < from.size(); ++i) {
    const Modulus& q = from[i].modulus();
    if (lifted == nullptr) {
      remainder.load(i, polynomial[i], product_modulo(to, q));
    } else {
      uint32_t* row = remainder.scaled_row(i);
      scale_row(row, as_signed(lifted->scaled_row(i)), product_modulo(to, q), polynomial.degree, q);
      centre_row(as_signed(row), row, polynomial.degree, q);
    }
  }
  remainder.make_exact();
  BaseConversion switched(to);
  const Rows rows = rows_of(switched, to);
  remainder.emit_all(rows, to, factors_of(to, [&](const Ntt& prime, size_t j) {
                       const Modulus& b = prime.modulus();
                       return b.multiply(b.negate(inverse_modulo(from, b)), switched.scale(j));
                     }));
  for (size_t j = 0; j < to.size(); ++j) {
    centre_row(as_signed(rows[j]), rows[j], rows.degree, to[j].modulus());
  }
  switched.make_exact();
  return switched;
}

// `lifted` is y's two polynomials, or null.
std::array<BaseConversion, 2> switch_pair(ConstCiphertext y, const BaseConversion* lifted,
                                          const ProductBases& bases) {
  return {switch_base(y[0], lifted, bases.base, bases.auxiliary),
          switch_base(y[1], lifted == nullptr ? nullptr : lifted + 1, bases.base, bases.auxiliary)};
}

RowsPair rows_of_pair(std::array<BaseConversion, 2>& pair, Base base) {
  return {rows_of(pair[0], base), rows_of(pair[1], base)};
}

}  // namespace

RowPair LatePair::transformed(size_t i) {
  if (i == transformed_count_) {
    for (const Rows& rows : rows_) base_[i].forward_divided(rows[i]);
    ++transformed_count_;
  }
  return {rows_[0][i], rows_[1][i]};
}

LeftFactor::LeftFactor(const ProductBases& bases, ConstCiphertext x, bool is_reused)
    : bases_(bases),
      is_reused_(is_reused),
      lifted_{lift(x[0], bases.base), lift(x[1], bases.base)} {}

LatePair& LeftFactor::modulo_auxiliary(RowsPair room) {
  if (converted_) return *converted_;
  if (is_reused_) room = rows_of_pair(lifted_, bases_.base);
  const std::vector<uint32_t> factors = factors_of(bases_.auxiliary, [&](const Ntt& prime, size_t) {
    const Modulus& b = prime.modulus();
    return b.multiply(b.multiply(bases_.space->modulo(b), b.montgomery_factor()),
                      b.power(prime.divisor(), 2));
  });
  for (size_t k = 0; k < 2; ++k) lifted_[k].emit_all(room[k], bases_.auxiliary, factors);
  return converted_.emplace(room, bases_.auxiliary);
}

RightFactor::RightFactor(const ProductBases& bases, ConstCiphertext y, bool is_reused,
                         const LeftFactor* same)
    : bases_(bases),
      switched_(switch_pair(y, same == nullptr || same->converted_ ? nullptr : same->lifted_.data(),
                            bases)),
      auxiliary_pair_(rows_of_pair(switched_, bases.auxiliary), bases.auxiliary),
      own_rows_(is_reused ? RowBuffer(2 * y.level, y.rows.degree) : RowBuffer()) {}

LatePair& RightFactor::modulo_base(RowsPair room) {
  if (converted_) return *converted_;
  if (!own_rows_.empty()) room = {own_rows_.rows(), own_rows_.rows().from(bases_.base.size())};
  const std::vector<uint32_t> factors = factors_of(bases_.base, [&](const Ntt& prime, size_t) {
    const Modulus& q = prime.modulus();
    const uint32_t ratio = q.multiply(bases_.space->modulo(q), inverse_modulo(bases_.auxiliary, q));
    return q.multiply(ratio, q.multiply(q.montgomery_factor(), prime.divisor()));
  });
  for (size_t k = 0; k < 2; ++k) switched_[k].emit_all(room[k], bases_.base, factors);
  return converted_.emplace(room, bases_.base);
}

}  // namespace cipherloom::bfv

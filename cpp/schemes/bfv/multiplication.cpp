#include "schemes/bfv/multiplication.h"

#include <utility>
#include <vector>

#include "math/rows.h"
#include "rlwe/arithmetic.h"
#include "rlwe/key_switching.h"

namespace cipherloom::bfv {
namespace {

// From the last power down, a factor's rows in out are overwritten after their last use.
void tensor_modulo_base(Tensor out, Base base, ConstCiphertext x, RightFactor& right) {
  LatePair& y = right.modulo_base({out[0], out[1]});
  for (size_t i = 0; i < base.size(); ++i) {
    for (size_t power = 3; power-- > 0;) {
      tensor_row(out[power][i], power, {x[0][i], x[1][i]}, y.transformed(i), base[i]);
    }
  }
}

// y's rows carry the scale that a conversion from B needs, and so does the product.
void tensor_modulo_auxiliary(const std::array<Rows, 3>& out, Base auxiliary, LeftFactor& left,
                             RightFactor& right, bool untransforms) {
  LatePair& x = left.modulo_auxiliary({out[0], out[1]});
  for (size_t j = 0; j < auxiliary.size(); ++j) {
    for (size_t power = 3; power-- > 0;) {
      uint32_t* row = out[power][j];
      tensor_row(row, power, x.transformed(j), right.modulo_auxiliary().transformed(j),
                 auxiliary[j]);
      if (untransforms) auxiliary[j].inverse(as_signed(row), row);
    }
  }
}

Remainders blank_remainders(Base auxiliary) {
  return {BaseConversion(auxiliary), BaseConversion(auxiliary), BaseConversion(auxiliary)};
}

// -1 / B.
uint32_t division_factor(const ProductBases& bases, const Modulus& q) {
  return q.negate(inverse_modulo(bases.auxiliary, q));
}

// polynomial -= remainder / B. It uses up the remainder.
void correct(Rows polynomial, const ProductBases& bases, BaseConversion& remainder) {
  const Rows correction = rows_of(remainder, bases.auxiliary);
  remainder.emit_all(correction, bases.base, factors_of(bases.base, [&](const Ntt& prime, size_t) {
                       return prime.modulus().multiply(division_factor(bases, prime.modulus()),
                                                       prime.divisor());
                     }));
  for (size_t i = 0; i < bases.base.size(); ++i) {
    bases.base[i].forward_divided(correction[i]);
    add_rows(polynomial[i], polynomial[i], correction[i], polynomial.degree,
             bases.base[i].modulus());
  }
}

}  // namespace

Remainders tensor(Tensor out, const ProductBases& bases, ConstCiphertext x, LeftFactor& left,
                  RightFactor& right) {
  tensor_modulo_base(out, bases.base, x, right);
  Remainders remainders = blank_remainders(bases.auxiliary);
  const auto rows = [&](size_t power) { return rows_of(remainders[power], bases.auxiliary); };
  tensor_modulo_auxiliary({rows(0), rows(1), rows(2)}, bases.auxiliary, left, right, true);
  return remainders;
}

void tensor(Tensor out, Rows remainders, const ProductBases& bases, ConstCiphertext x,
            LeftFactor& left, RightFactor& right) {
  tensor_modulo_base(out, bases.base, x, right);
  tensor_modulo_auxiliary({remainders, remainders.from(x.level), remainders.from(2 * x.level)},
                          bases.auxiliary, left, right, false);
}

Remainders load_remainders(const ProductBases& bases, ConstRows remainders) {
  const size_t level = bases.base.size();
  Remainders loaded = blank_remainders(bases.auxiliary);
  for (size_t power = 0; power < 3; ++power) {
    for (size_t j = 0; j < level; ++j) {
      bases.auxiliary[j].inverse(as_signed(loaded[power].scaled_row(j)),
                                 remainders[power * level + j]);
    }
  }
  return loaded;
}

void divide(Tensor x, const ProductBases& bases, Remainders remainders) {
  for (size_t power = 0; power < 3; ++power) correct(x[power], bases, remainders[power]);
}

void divide_and_relinearize(Ciphertext out, const Ring& ring, Tensor x, const ProductBases& bases,
                            Remainders remainders, const SwitchingKey& key) {
  correct(x.quadratic, bases, remainders[2]);
  RowBuffer rows(2 * out.level, ring.degree());
  const Ciphertext corrections{rows.rows(), out.level};
  const std::vector<uint32_t> factors = factors_of(bases.base, [&](const Ntt& prime, size_t) {
    return division_factor(bases, prime.modulus());
  });
  for (size_t k = 0; k < 2; ++k) remainders[k].emit_all(corrections[k], bases.base, factors);
  relinearize(out, ring, {x.linear, corrections, x.quadratic}, key);
}

void multiply(Ciphertext out, const Ring& ring, Base auxiliary, const PlainSpace& space,
              ConstCiphertext x, ConstCiphertext y, const SwitchingKey& relinearization_key) {
  const ProductBases bases(ring, out.level, auxiliary, space);
  RowBuffer rows(3 * out.level, ring.degree());
  const Tensor product{{rows.rows(), out.level}, rows.rows().from(2 * out.level)};
  // The factors are freed before key switching, which then finds their memory in the cache.
  Remainders remainders = [&] {
    LeftFactor left(bases, x, false);
    RightFactor right(bases, y, false, x.rows.words == y.rows.words ? &left : nullptr);
    return tensor(product, bases, x, left, right);
  }();
  divide_and_relinearize(out, ring, product, bases, std::move(remainders), relinearization_key);
}

}  // namespace cipherloom::bfv

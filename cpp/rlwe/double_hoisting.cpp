#include "rlwe/double_hoisting.h"

#include "math/rows.h"
#include "rlwe/digits.h"

namespace cipherloom {
namespace {

// The rows of polynomials modulo QP, numbered with the ordinary ones first.
struct ExtendedRows {
  const Ring& ring;
  size_t level;

  [[nodiscard]] size_t count() const { return level + ring.special_primes().size(); }
  [[nodiscard]] size_t prime(size_t row) const {
    return row < level ? row : ring.top_level() + row - level;
  }
  // Null for a special row, if the polynomial has none.
  template <typename Word>
  [[nodiscard]] Word* at(size_t row, RowView<Word> ordinary, RowView<Word> special) const {
    if (row < level) return ordinary[row];
    return special.words == nullptr ? nullptr : special[row - level];
  }
};

}  // namespace

void rotate_extended(const Ring& ring, ConstCiphertext x, ConstRows special_of_c0,
                     std::span<const ExtendedRotation> rotations) {
  const ExtendedRows rows{ring, x.level};
  Digits digits(ring, x[1], x.level);
  RowBuffer scratch(1, ring.degree());
  for (size_t row = 0; row < rows.count(); ++row) {
    digits.select_prime(rows.prime(row));
    for (const auto& [key, out] : rotations) {
      for (size_t k = 0; k < 2; ++k) {
        const uint32_t* addend = k == 0 ? rows.at(row, x[0], special_of_c0) : nullptr;
        digits.multiply(scratch[0], *key, k, addend);
        key->automorphism()->apply(rows.at(row, out.ordinary[k], out.special[k]), scratch[0]);
      }
    }
  }
}

void relinearize_extended(const ExtendedCiphertext& x, const Ring& ring, ConstRows quadratic,
                          const SwitchingKey& key) {
  const ExtendedRows rows{ring, x.ordinary.level};
  Digits digits(ring, quadratic, x.ordinary.level);
  for (size_t row = 0; row < rows.count(); ++row) {
    digits.select_prime(rows.prime(row));
    for (size_t k = 0; k < 2; ++k) {
      uint32_t* sum = rows.at(row, x.ordinary[k], x.special[k]);
      digits.multiply(sum, key, k, sum);
    }
  }
}

void divide_by_special(Rows ordinary, const Ring& ring, size_t level, ConstRows special) {
  const BaseConversion remainder(ring.special_primes(), special);
  RowBuffer correction(1, ring.degree());
  for (size_t i = 0; i < level; ++i) {
    const Ntt& prime = ring.all_primes()[i];
    prime.forward(correction[0], remainder.correction(prime.modulus()));
    add_rows(ordinary[i], ordinary[i], correction[0], ring.degree(), prime.modulus());
  }
}

}  // namespace cipherloom

#include "schemes/bfv/plain_space.h"

#include "math/rows.h"

namespace cipherloom::bfv {

PlainSpace::PlainSpace(uint32_t modulus, size_t degree, Encoding encoding)
    : modulus_(modulus), degree_(degree) {
  if (encoding == Encoding::kCoefficients) return;
  transform_.emplace(modulus, degree);
  position_of_slot_.resize(degree);
  for (size_t j = 0, exponent = 1; j < degree / 2; ++j, exponent = 3 * exponent % (2 * degree)) {
    position_of_slot_[j] = static_cast<uint32_t>(position_of_exponent(exponent, degree));
    position_of_slot_[degree / 2 + j] =
        static_cast<uint32_t>(position_of_exponent(2 * degree - exponent, degree));
  }
}

void PlainSpace::encode(int32_t* out, const int32_t* values) const {
  RowBuffer scratch(1, degree_, Secrecy::kSecret);
  uint32_t* row = scratch[0];
  if (!transform_) {
    scale_row(row, values, 1, degree_, modulus_);
    centre_row(out, row, degree_, modulus_);
    return;
  }
  for (size_t j = 0; j < degree_; ++j) as_signed(row)[position_of_slot_[j]] = values[j];
  scale_row(row, as_signed(row), 1, degree_, modulus_);
  transform_->inverse(out, row);
}

void PlainSpace::decode(int32_t* out, uint32_t* coefficients) const {
  if (!transform_) {
    centre_row(out, coefficients, degree_, modulus_);
    return;
  }
  transform_->forward(coefficients);
  int32_t* values = as_signed(coefficients);
  centre_row(values, coefficients, degree_, modulus_);
  for (size_t j = 0; j < degree_; ++j) out[j] = values[position_of_slot_[j]];
}

ScaledPlaintext::ScaledPlaintext(const PlainSpace& space, Base base, const int32_t* coefficients)
    : base_(base), remainder_(1, base.front().degree(), Secrecy::kSecret) {
  const size_t n = base.front().degree();
  const Modulus& t = space.modulus();
  scale_row(remainder_[0], coefficients, product_modulo(base, t), n, t);
  centre_row(as_signed(remainder_[0]), remainder_[0], n, t);
  factors_.reserve(base.size());
  for (const Ntt& prime : base) {
    factors_.push_back(prime.modulus().negate(prime.modulus().invert(t.value())));
  }
}

void ScaledPlaintext::transform(Rows out) const {
  for (size_t i = 0; i < base_.size(); ++i) {
    scale_row(out[i], as_signed(remainder_[0]), factors_[i], out.degree, base_[i].modulus());
    base_[i].forward(out[i]);
  }
}

}  // namespace cipherloom::bfv

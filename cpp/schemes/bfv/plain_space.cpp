#include "schemes/bfv/plain_space.h"

#include "math/rows.h"

namespace cipherloom::bfv {

PlainSpace::PlainSpace(uint64_t modulus, size_t degree, Encoding encoding)
    : modulus_(modulus), degree_(degree) {
  if (modulus >> kLimbBits != 0) wide_.emplace(modulus, degree, encoding == Encoding::kSlots);
  if (encoding == Encoding::kCoefficients) return;
  if (!wide_) transform_.emplace(static_cast<uint32_t>(modulus), degree);
  position_of_slot_.resize(degree);
  for (size_t j = 0, exponent = 1; j < degree / 2; ++j, exponent = 3 * exponent % (2 * degree)) {
    position_of_slot_[j] = static_cast<uint32_t>(position_of_exponent(exponent, degree));
    position_of_slot_[degree / 2 + j] =
        static_cast<uint32_t>(position_of_exponent(2 * degree - exponent, degree));
  }
}

void PlainSpace::encode(int32_t* out, const int32_t* values) const {
  if (wide_) return wide_->encode(out, values, position_of_slot_);
  RowBuffer scratch(1, degree_, Secrecy::kSecret);
  uint32_t* row = scratch[0];
  if (!transform_) {
    scale_row(row, values, 1, degree_, narrow());
    centre_row(out, row, degree_, narrow());
    return;
  }
  for (size_t j = 0; j < degree_; ++j) as_signed(row)[position_of_slot_[j]] = values[j];
  scale_row(row, as_signed(row), 1, degree_, narrow());
  transform_->inverse(out, row);
}

void PlainSpace::decode(int32_t* out, uint32_t* coefficients) const {
  if (!transform_) {
    centre_row(out, coefficients, degree_, narrow());
    return;
  }
  transform_->forward(coefficients);
  int32_t* values = as_signed(coefficients);
  centre_row(values, coefficients, degree_, narrow());
  for (size_t j = 0; j < degree_; ++j) out[j] = values[position_of_slot_[j]];
}

void PlainSpace::decode_remainder(int32_t* out, const BaseConversion& remainder, Base base) const {
  if (wide_) return wide_->decode_remainder(out, remainder, base, position_of_slot_);
  const Modulus t = narrow();
  RowBuffer coefficients(1, degree_, Secrecy::kSecret);
  remainder.emit(coefficients[0], t, t.negate(inverse_modulo(base, t)));
  decode(out, coefficients[0]);
}

void PlainSpace::multiply_by_base(int32_t* out, const int32_t* coefficients, Base base) const {
  if (wide_) return wide_->multiply_by_base(out, coefficients, base);
  auto* residues = reinterpret_cast<uint32_t*>(out);
  scale_row(residues, coefficients, product_modulo(base, narrow()), degree_, narrow());
  centre_row(out, residues, degree_, narrow());
}

ScaledPlaintext::ScaledPlaintext(const PlainSpace& space, Base base, const int32_t* coefficients)
    : base_(base),
      limb_count_(space.limb_count()),
      remainder_(limb_count_, base.front().degree(), Secrecy::kSecret) {
  space.multiply_by_base(as_signed(remainder_[0]), coefficients, base);
  factors_.reserve(base.size());
  for (const Ntt& prime : base) {
    const Modulus& q = prime.modulus();
    factors_.push_back(q.negate(q.invert(space.modulo(q))));
  }
}

void ScaledPlaintext::transform(Rows out) const {
  for (size_t i = 0; i < base_.size(); ++i) {
    transform_limbs(out[i], message().coefficients, factors_[i], nullptr, base_[i]);
  }
}

}  // namespace cipherloom::bfv

#include "schemes/bfv/wide_space.h"

#include "math/buffer.h"
#include "math/limbs.h"

namespace cipherloom::bfv {
WideSpace::WideSpace(uint64_t modulus, size_t degree, bool has_slots)
    : t_(modulus), degree_(degree) {
  if (has_slots) transform_.emplace(modulus, degree);
}

void WideSpace::encode(int32_t* out, const int32_t* values,
                       std::span<const uint32_t> positions) const {
  SecretVector<uint64_t> row(degree_);
  for (size_t j = 0; j < degree_; ++j) row[transform_ ? positions[j] : j] = read(values, j);
  if (transform_) transform_->inverse(row.data());
  for (size_t i = 0; i < degree_; ++i) write(out, i, row[i]);
}

void WideSpace::decode_remainder(int32_t* out, const BaseConversion& remainder, Base base,
                                 std::span<const uint32_t> positions) const {
  // The remainder is the sum of y_i * Q / q_i, less k * Q. So the result is k less the sum of
  // y_i / q_i.
  SecretVector<uint64_t> row(degree_);
  const auto widen = [this](int32_t x) { return t_.lift(static_cast<uint64_t>(int64_t{x})); };
  for (size_t j = 0; j < degree_; ++j) row[j] = widen(remainder.multiples()[j]);
  for (size_t i = 0; i < base.size(); ++i) {
    const WideModulus::Constant inverse = t_.prepare(t_.invert(base[i].modulus().value()));
    const int32_t* y = as_signed(remainder.scaled_row(i));
    for (size_t j = 0; j < degree_; ++j) {
      row[j] = t_.subtract(row[j], t_.multiply(widen(y[j]), inverse));
    }
  }
  if (transform_) transform_->forward(row.data());
  for (size_t j = 0; j < degree_; ++j) write(out, j, row[transform_ ? positions[j] : j]);
}

void WideSpace::multiply_by_base(int32_t* out, const int32_t* coefficients, Base base) const {
  const WideModulus::Constant factor = t_.prepare(product_of(base));
  for (size_t i = 0; i < degree_; ++i) write(out, i, t_.multiply(read(coefficients, i), factor));
}

uint64_t WideSpace::read(const int32_t* limbs, size_t i) const {
  return t_.lift(static_cast<uint64_t>(limbs[i] + (int64_t{limbs[degree_ + i]} << kLimbBits)));
}

void WideSpace::write(int32_t* limbs, size_t i, uint64_t residue) const {
  const int64_t value = t_.centre(residue);
  limbs[i] = static_cast<int32_t>(value & ((1 << kLimbBits) - 1));
  limbs[degree_ + i] = static_cast<int32_t>(value >> kLimbBits);
}

uint64_t WideSpace::product_of(Base base) const {
  uint64_t product = 1;
  for (const Ntt& prime : base) product = t_.multiply_public(product, prime.modulus().value());
  return product;
}

}  // namespace cipherloom::bfv

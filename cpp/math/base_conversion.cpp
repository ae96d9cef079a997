#include "math/base_conversion.h"

#include <algorithm>
#include <utility>

#include "math/row_matrix.h"

namespace cipherloom {
namespace {

// Q / q_i mod m.
uint32_t cofactor_modulo(Base base, size_t i, const Modulus& m) {
  return m.multiply(product_modulo(base.first(i), m), product_modulo(base.subspan(i + 1), m));
}

}  // namespace

uint32_t product_modulo(Base base, const Modulus& m) {
  uint32_t product = 1;
  for (const Ntt& prime : base) product = m.multiply(product, prime.modulus().value());
  return product;
}

BaseConversion::BaseConversion(Base base, Secrecy secrecy)
    : base_(base), rows_(base.size() + 1, base.front().degree(), secrecy) {}

BaseConversion::BaseConversion(Base base, ConstRows transformed) : BaseConversion(base) {
  for (size_t i = 0; i < base.size(); ++i) load(i, transformed[i]);
}

uint32_t BaseConversion::scale(size_t i) const {
  const Modulus& q = base_[i].modulus();
  return q.invert(cofactor_modulo(base_, i, q));
}

void BaseConversion::load(size_t i, const uint32_t* transformed, uint32_t factor) {
  base_[i].inverse(as_signed(rows_[i]), transformed, base_[i].modulus().multiply(factor, scale(i)));
  exact_ = false;
}

double BaseConversion::make_exact() {
  std::vector<FractionRow> fractions(base_.size());
  for (size_t i = 0; i < base_.size(); ++i) {
    fractions[i] = {as_signed(rows_[i]), 1.0 / base_[i].modulus().value()};
  }
  exact_ = true;
  return round_fractions(as_signed(rows_[base_.size()]), fractions, base_.front().degree());
}

std::vector<ScaledRow> BaseConversion::terms(const Modulus& m, uint32_t factor,
                                             const int32_t* addend) const {
  std::vector<ScaledRow> terms;
  terms.reserve(base_.size() + 2);
  if (addend != nullptr) terms.push_back({addend, 1});
  for (size_t i = 0; i < base_.size(); ++i) {
    terms.push_back({as_signed(rows_[i]), m.multiply(factor, cofactor_modulo(base_, i, m))});
  }
  if (exact_) {
    terms.push_back({multiples(), m.negate(m.multiply(factor, product_modulo(base_, m)))});
  }
  return terms;
}

void BaseConversion::emit(uint32_t* out, const Modulus& m, uint32_t factor,
                          const int32_t* addend) const {
  sum_scaled_rows(out, terms(m, factor, addend), base_.front().degree(), m);
}

void BaseConversion::emit_all(Rows out, Base targets, std::span<const uint32_t> factors) const {
  uint64_t magnitudes = base_.size();  // The multiples of Q are below this.
  for (const Ntt& prime : base_) magnitudes += prime.modulus().value() / 2;
  if (magnitudes >= kRowMatrixBudget) {
    RowBuffer results(targets.size(), out.degree, Secrecy::kSecret);
    for (size_t j = 0; j < targets.size(); ++j) emit(results[j], targets[j].modulus(), factors[j]);
    std::copy_n(results[0], targets.size() * out.degree, out[0]);
    return;
  }
  std::vector<MatrixLine> lines;
  for (size_t j = 0; j < targets.size(); ++j) {
    MatrixLine line{as_signed(out[j]), &targets[j].modulus(), {}};
    for (const ScaledRow& term : terms(*line.p, factors[j])) line.factors.push_back(term.factor);
    lines.push_back(std::move(line));
  }
  std::vector<const int32_t*> rows(base_.size() + (exact_ ? 1 : 0));
  for (size_t i = 0; i < rows.size(); ++i) rows[i] = as_signed(rows_[i]);
  multiply_row_matrix(lines, rows, out.degree);
}

}  // namespace cipherloom

#include "rlwe/modulus_switching.h"

#include <optional>

namespace cipherloom {

void Rescaling::load(size_t j, const uint32_t* transformed, std::span<const ScaledRow> correction) {
  remainder_.load(j, transformed);
  if (!correction.empty()) {
    const Modulus& q = dropped_[j].modulus();
    const uint32_t scale = remainder_.scale(j);
    uint32_t* row = remainder_.scaled_row(j);
    std::vector<ScaledRow> terms{{as_signed(row), 1}};
    for (const ScaledRow& term : correction) {
      terms.push_back({term.row, q.multiply(term.factor, scale)});
    }
    sum_scaled_rows(row, terms, dropped_[j].degree(), q);
    centre_row(as_signed(row), row, dropped_[j].degree(), q);
  }
  // One prime's centred residue is exact already.
  if (j > 0 && j + 1 == dropped_.size()) remainder_.make_exact();
}

void Rescaling::add_rounding(std::vector<ScaledRow>& correction, const Modulus& q) const {
  const std::vector<ScaledRow> rounding = remainder_.terms(q, q.negate(1));
  correction.insert(correction.end(), rounding.begin(), rounding.end());
}

void Rescaling::divide(uint32_t* sum, const Ntt& prime) const {
  const Modulus& q = prime.modulus();
  scale_row(sum, as_signed(sum), inverse_modulo(dropped_, q), prime.degree(), q);
}

void switch_modulus(Ciphertext out, const Ring& ring, ConstCiphertext x,
                    std::array<ConstRows, 2> special) {
  const Base base = ring.primes_at(x.level);
  Rescaling rescaling(base.subspan(out.level));
  for (size_t k = 0; k < 2; ++k) {
    std::optional<BaseConversion> remainder;
    if (special[k].words != nullptr) remainder.emplace(ring.special_primes(), special[k]);
    const auto correction_of = [&](size_t i) {
      return remainder ? remainder->correction(base[i].modulus()) : std::vector<ScaledRow>();
    };
    for (size_t i = out.level; i < x.level; ++i) {
      rescaling.load(i - out.level, x[k][i], correction_of(i));
    }
    for (size_t i = 0; i < out.level; ++i) {
      std::vector<ScaledRow> correction = correction_of(i);
      rescaling.add_rounding(correction, base[i].modulus());
      base[i].forward(out[k][i], correction);
      add_rows(out[k][i], out[k][i], x[k][i], ring.degree(), base[i].modulus());
      rescaling.divide(out[k][i], base[i]);
    }
  }
}

}  // namespace cipherloom

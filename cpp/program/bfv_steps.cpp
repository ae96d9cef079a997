#include "program/bfv_steps.h"

#include <algorithm>
#include <vector>

#include "random/samplers.h"
#include "schemes/bfv/multiplication.h"

namespace cipherloom {

BfvSteps::BfvSteps(const Program& program, const Environment& environment,
                   const bfv::PlainSpace& space, Base auxiliary)
    : program_(program),
      ring_(environment.ring),
      space_(space),
      auxiliary_(auxiliary),
      coefficients_(1, ring_.degree(), Secrecy::kSecret) {
  draw_masks(environment.randomness);
}

Limbs BfvSteps::plaintext(Operation operation, const Term& term) {
  int32_t* coefficients = as_signed(coefficients_[0]);
  if (operation == Operation::kAddScalar) {
    std::fill_n(coefficients, ring_.degree(), 0);
    coefficients[0] = static_cast<int32_t>(term.argument);
  } else if (operation == Operation::kMask) {
    space_.encode(coefficients, as_signed(masks_[masks_used_++]));
  } else {
    program_.vector(term).expand(std::span(coefficients, ring_.degree()));
    space_.encode(coefficients, coefficients);
  }
  return coefficients;
}

void BfvSteps::addend(Rows out, Base base, Limbs plaintext) const {
  bfv::ScaledPlaintext(space_, base, plaintext.words).transform(out);
}

void BfvSteps::multiply(Ciphertext out, ConstCiphertext x, ConstCiphertext y,
                        const SwitchingKey& key) const {
  bfv::multiply(out, ring_, auxiliary_, space_, x, y, key);
}

// A group may span several masking steps, so their masks are drawn together.
void BfvSteps::draw_masks(Generator& randomness) {
  const size_t n = ring_.degree();
  std::vector<int32_t> groups;
  for (const Step& step : program_.steps()) {
    if (step.operation != Operation::kMask) continue;
    groups.resize(groups.size() + n);
    program_.vector(step.terms[0]).expand(std::span(groups).last(n));
  }
  if (groups.empty()) return;
  for (int32_t& group : groups) --group;
  masks_ = RowBuffer(groups.size() / n, n, Secrecy::kSecret);
  sample_shares_of_zero(masks_[0], groups.data(), groups.size(), space_.narrow(), randomness);
}

}  // namespace cipherloom

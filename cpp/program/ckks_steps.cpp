#include "program/ckks_steps.h"

#include <algorithm>
#include <cmath>

#include "schemes/ckks/multiplication.h"

namespace cipherloom {

Limbs CkksSteps::plaintext(Operation operation, const Term& term) {
  if (operation == Operation::kAddScalar) {
    std::ranges::fill(slots_, term.argument);
  } else {
    program_.vector(term).expand(std::span(slots_));
  }
  double largest = 1;
  for (const double value : slots_) largest = std::max(largest, std::fabs(value));
  const size_t count = static_cast<size_t>(std::ilogb(largest)) / kLimbBits + 1;
  limbs_.resize(count * ring_.degree());
  encoder_.encode(limbs_.data(), count, slots_.data(), 1);
  return {limbs_.data(), count};
}

void CkksSteps::addend(Rows out, Base base, Limbs plaintext) const {
  ckks::transform_plaintext(out, base, plaintext);
}

void CkksSteps::multiply(Ciphertext out, ConstCiphertext x, ConstCiphertext y,
                         const SwitchingKey& key) const {
  ckks::multiply(out, ring_, x, y, key);
}

}  // namespace cipherloom

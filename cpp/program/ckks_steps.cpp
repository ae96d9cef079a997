#include "program/ckks_steps.h"

#include <algorithm>
#include <cmath>

#include "program/key_steps.h"
#include "schemes/ckks/multiplication.h"

namespace cipherloom {

Limbs CkksSteps::plaintext(Operation /*operation*/, const Term& term) {
  program_.vector(term).expand(std::span(slots_));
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

void CkksSteps::scalar_addend(uint32_t* out, Base base, double scalar) const {
  for (size_t i = 0; i < base.size(); ++i) out[i] = base[i].modulus().reduce_whole(scalar);
}

void CkksSteps::multiply(Value& out, Operand x, Operand y, const ByPart<bool>& /*kept*/,
                         const SwitchingKey& /*key*/) {
  ckks::tensor(out.create_linear(moduli()), out.create(kQuadratic, moduli()), ring_,
               x.value->linear(), y.value->linear());
}

void CkksSteps::finish_products(Value& x, const ByPart<bool>& kept, const SwitchingKey& key) {
  if (!kept[kQuadratic]) relinearize_value(x, moduli(), key, kept[kSpecial0] || kept[kSpecial1]);
}

}  // namespace cipherloom

#include "program/key_steps.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "rlwe/double_hoisting.h"
#include "rlwe/key_switching.h"
#include "rlwe/modulus_switching.h"

namespace cipherloom {

void rotate_value(const Moduli& moduli, const Value& x, std::span<const RotatedValue> rotations,
                  bool keeps_special) {
  if (!keeps_special && !x.has(kSpecial0)) {
    std::vector<Rotation> whole;
    for (const auto& [key, out] : rotations) whole.push_back({key, out->create_linear(moduli)});
    return rotate(moduli.ring, x.linear(), whole);
  }
  std::vector<ExtendedRotation> extended;
  for (const auto& [key, out] : rotations) {
    const std::array special{out->create(kSpecial0, moduli), out->create(kSpecial1, moduli)};
    extended.push_back({key, {out->create_linear(moduli), special}});
  }
  rotate_extended(moduli.ring, x.linear(), x.parts[kSpecial0].rows(), extended);
}

void relinearize_value(Value& x, const Moduli& moduli, const SwitchingKey& key,
                       bool keeps_special) {
  const RowBuffer quadratic = std::move(x.parts[kQuadratic]);
  if (!keeps_special) {
    const RowBuffer linear = std::move(x.parts[kLinear]);
    return relinearize(x.create_linear(moduli), moduli.ring,
                       {{linear.rows(), x.level}, {}, quadratic.rows()}, key);
  }
  for (const Part part : kSpecialParts) {
    if (x.has(part)) continue;
    const Rows rows = x.create(part, moduli);
    std::fill_n(rows.words, moduli.shape(part, x.level).rows() * rows.degree, 0);
  }
  relinearize_extended({x.linear(), {x.parts[kSpecial0].rows(), x.parts[kSpecial1].rows()}},
                       moduli.ring, quadratic.rows(), key);
}

void finish_special(Value& x, const Moduli& moduli, const ByPart<bool>& kept) {
  for (size_t k = 0; k < 2; ++k) {
    const Part part = kSpecialParts[k];
    if (!x.has(part) || kept[part]) continue;
    divide_by_special(x.linear()[k], moduli.ring, x.level, x.parts[part].rows());
    x.parts[part] = {};
  }
}

void drop_primes(Value& out, const Moduli& moduli, const Value& x) {
  switch_modulus(out.create_linear(moduli), moduli.ring, x.linear(),
                 {x.parts[kSpecial0].rows(), x.parts[kSpecial1].rows()});
}

}  // namespace cipherloom

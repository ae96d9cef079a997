#pragma once

#include <cstddef>

#include "program/machine.h"
#include "schemes/bfv/plain_space.h"

namespace cipherloom {

class BfvSteps final : public SchemeSteps {
 public:
  // The space has slots, and a modulus below 2^30.
  BfvSteps(const Program& program, const Environment& environment, const bfv::PlainSpace& space,
           Base auxiliary);

  Limbs plaintext(Operation operation, const Term& term) override;
  void addend(Rows out, Base base, Limbs plaintext) const override;
  void multiply(Ciphertext out, ConstCiphertext x, ConstCiphertext y,
                const SwitchingKey& key) const override;

 private:
  void draw_masks(Generator& randomness);

  const Program& program_;
  const Ring& ring_;
  const bfv::PlainSpace& space_;
  Base auxiliary_;
  RowBuffer coefficients_;
  RowBuffer masks_;
  size_t masks_used_ = 0;
};

}  // namespace cipherloom

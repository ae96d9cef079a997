#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "math/base_conversion.h"
#include "math/wide_modulus.h"

namespace cipherloom::bfv {

// PlainSpace's arithmetic for a modulus from 2^30 up. Values and coefficients are two rows of
// limbs, at most t in magnitude on the way in, and centred on the way out. Outputs may be inputs.
class WideSpace {
 public:
  WideSpace(uint64_t modulus, size_t degree, bool has_slots);

  // `positions` gives each slot's place in the transform, and is empty without slots.
  void encode(int32_t* out, const int32_t* values, std::span<const uint32_t> positions) const;

  // The values of -remainder / Q, for an exact remainder modulo Q.
  void decode_remainder(int32_t* out, const BaseConversion& remainder, Base base,
                        std::span<const uint32_t> positions) const;

  void multiply_by_base(int32_t* out, const int32_t* coefficients, Base base) const;

 private:
  [[nodiscard]] uint64_t read(const int32_t* limbs, size_t i) const;
  void write(int32_t* limbs, size_t i, uint64_t residue) const;
  [[nodiscard]] uint64_t product_of(Base base) const;

  WideModulus t_;
  size_t degree_;
  std::optional<WideNtt> transform_;
};

}  // namespace cipherloom::bfv

#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "math/base_conversion.h"
#include "math/buffer.h"
#include "math/ntt.h"
#include "rlwe/encryption.h"

namespace cipherloom::bfv {

enum class Encoding : uint8_t { kCoefficients, kSlots };

// Polynomials modulo t, and how vectors of n values map to them. With slots, t is a prime that is
// 1 modulo 2n; slot j is the value at psi^(3^j), and slot n/2 + j the value at psi^(-3^j).
class PlainSpace {
 public:
  PlainSpace(uint32_t modulus, size_t degree, Encoding encoding);

  [[nodiscard]] const Modulus& modulus() const { return modulus_; }

  // Any signed words to centred coefficients. out may be values.
  void encode(int32_t* out, const int32_t* values) const;

  // Coefficients in [0, t), which it overwrites, to centred values.
  void decode(int32_t* out, uint32_t* coefficients) const;

 private:
  Modulus modulus_;
  size_t degree_;
  std::optional<Ntt> transform_;
  std::vector<uint32_t> position_of_slot_;
};

// round(Q * m / t) for a plaintext m. It equals (Q * m - r) / t for the centred r = Q * m mod t,
// and so -r / t modulo Q. Multiplying by floor(Q / t) instead would add noise as large as t.
class ScaledPlaintext {
 public:
  ScaledPlaintext(const PlainSpace& space, Base base, const int32_t* coefficients);

  [[nodiscard]] ScaledMessage message() const {
    return {as_signed(remainder_[0]), factors_.data()};
  }
  void transform(Rows out) const;

 private:
  Base base_;
  RowBuffer remainder_;
  std::vector<uint32_t> factors_;
};

}  // namespace cipherloom::bfv

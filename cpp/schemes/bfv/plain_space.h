#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "math/base_conversion.h"
#include "math/buffer.h"
#include "math/limbs.h"
#include "math/ntt.h"
#include "rlwe/encryption.h"
#include "schemes/bfv/wide_space.h"

namespace cipherloom::bfv {

enum class Encoding : uint8_t { kCoefficients, kSlots };

// Polynomials modulo t, and how vectors of n values map to them. With slots, t is a prime that is
// 1 modulo 2n; slot j is the value at psi^(3^j), and slot n/2 + j the value at psi^(-3^j).
//
// Values and coefficients are `limb_count` rows of limbs: one for t below 2^30, and two up to 2^60.
class PlainSpace {
 public:
  PlainSpace(uint64_t modulus, size_t degree, Encoding encoding);

  [[nodiscard]] uint64_t value() const { return modulus_; }
  [[nodiscard]] size_t limb_count() const { return wide_ ? 2 : 1; }
  // Only for t below 2^30.
  [[nodiscard]] Modulus narrow() const { return Modulus(static_cast<uint32_t>(modulus_)); }
  // t mod q.
  [[nodiscard]] uint32_t modulo(const Modulus& q) const {
    return q.reduce(static_cast<int64_t>(modulus_));
  }

  // Values to centred coefficients. One row may hold any words, and two a magnitude below t. out
  // may be values.
  void encode(int32_t* out, const int32_t* values) const;

  // Coefficients in [0, t), which it overwrites, to centred values. Only for t below 2^30.
  void decode(int32_t* out, uint32_t* coefficients) const;

  // The centred values of -remainder / Q, for an exact remainder modulo the base's product Q.
  void decode_remainder(int32_t* out, const BaseConversion& remainder, Base base) const;

  // Q * coefficients mod t, centred.
  void multiply_by_base(int32_t* out, const int32_t* coefficients, Base base) const;

 private:
  uint64_t modulus_;
  size_t degree_;
  std::vector<uint32_t> position_of_slot_;
  std::optional<Ntt> transform_;
  std::optional<WideSpace> wide_;
};

// round(Q * m / t) for a plaintext m. It equals (Q * m - r) / t for the centred r = Q * m mod t,
// and so -r / t modulo Q. Multiplying by floor(Q / t) instead would add noise as large as t.
class ScaledPlaintext {
 public:
  ScaledPlaintext(const PlainSpace& space, Base base, const int32_t* coefficients);

  [[nodiscard]] ScaledMessage message() const {
    return {{as_signed(remainder_[0]), limb_count_}, factors_.data()};
  }
  void transform(Rows out) const;

 private:
  Base base_;
  size_t limb_count_;
  RowBuffer remainder_;
  std::vector<uint32_t> factors_;
};

}  // namespace cipherloom::bfv

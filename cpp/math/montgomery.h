#pragma once

#include <span>

#include "math/natural.h"
#include "math/product_sum.h"

// Constant-time arithmetic modulo an odd m and modulo its square, on residues times
// R = 2^(28 count). The length of m is within 8 of `bits`, so R > 2^16 m: operands may reach 64 m,
// and products are below 2m. An output may be one of the operands.
namespace cipherloom::big {

class Montgomery {
 public:
  using Element = Natural;

  Montgomery(const Natural& modulus, size_t bits);

  [[nodiscard]] const Natural& modulus() const { return modulus_; }
  [[nodiscard]] size_t count() const { return count_; }

  // Takes any x < R.
  [[nodiscard]] Natural enter(const Natural& x) const;
  // Gives [0, m).
  [[nodiscard]] Natural leave(const Natural& x) const;
  [[nodiscard]] Natural one() const { return enter(Natural(1)); }
  void multiply(Natural& out, const Natural& x, const Natural& y) const;
  void square(Natural& x) const;
  void copy_if(uint32_t mask, Natural& out, const Natural& x) const;

 private:
  friend class SquareModulus;

  void reduce(Natural& out) const { sum_.take_reduced(out, quotient_, modulus_, inverse_); }

  Natural modulus_;
  size_t count_;
  uint32_t inverse_;
  Natural r_squared_;
  mutable ProductSum sum_;
  mutable Natural quotient_;
};

// Modulo m^2, a residue is held as two digits, low - high * m. The product of the high digits
// vanishes, and the quotient of the low product's reduction is the carry into the high one. So a
// product costs five multiplications of m's length instead of eight, and a square 3.5 instead of 6.
class SquareModulus {
 public:
  struct Element {
    Natural low;
    Natural high;
  };
  // The integer remainder + quotient * m, with both in [0, m).
  struct Digits {
    Natural remainder;
    Natural quotient;
  };

  SquareModulus(const Natural& root, size_t bits);

  [[nodiscard]] const Montgomery& root() const { return root_; }

  // Takes a little-endian integer of any length.
  [[nodiscard]] Element enter(std::span<const uint8_t> bytes) const;
  [[nodiscard]] Element enter(const Digits& x) const;
  [[nodiscard]] Digits leave(const Element& x) const;
  // Writes the integer in [0, m^2).
  void write(std::span<uint8_t> out, const Element& x) const;
  [[nodiscard]] Element one() const { return enter(Digits{Natural(1), Natural()}); }
  void multiply(Element& out, const Element& x, const Element& y) const;
  void square(Element& x) const;
  void copy_if(uint32_t mask, Element& out, const Element& x) const;
  // False if x shares a factor with m.
  bool invert(Element& x) const;

 private:
  Montgomery root_;
  Element r_squared_;
  mutable Natural low_;
};

}  // namespace cipherloom::big

#include "math/montgomery.h"

namespace cipherloom::big {
namespace {

// R^2 is the Montgomery form of R. Doublings reach that of R^(1/16), and squarings do the rest.
constexpr size_t kSquarings = 4;
size_t first_exponent(size_t bits) { return bits - 16; }
size_t last_exponent(size_t count) { return kBits * count + ((kBits * count) >> kSquarings); }

}  // namespace

Montgomery::Montgomery(const Natural& modulus, size_t bits)
    : modulus_(modulus),
      count_(limbs_for(bits)),
      inverse_(negative_inverse(modulus[0])),
      sum_(count_) {
  r_squared_.set_bit(first_exponent(bits));
  for (size_t exponent = first_exponent(bits); exponent < last_exponent(count_); ++exponent) {
    add(r_squared_, r_squared_, count_);
    reduce_once(r_squared_, modulus_, count_);
  }
  for (size_t i = 0; i < kSquarings; ++i) square(r_squared_);
}

Natural Montgomery::enter(const Natural& x) const {
  Natural out;
  multiply(out, x, r_squared_);
  return out;
}

Natural Montgomery::leave(const Natural& x) const {
  Natural out;
  sum_.add(x);
  reduce(out);
  reduce_once(out, modulus_, count_);
  return out;
}

void Montgomery::multiply(Natural& out, const Natural& x, const Natural& y) const {
  sum_.add_product(x, y);
  reduce(out);
}

void Montgomery::square(Natural& x) const {
  sum_.add_square(x);
  reduce(x);
}

void Montgomery::copy_if(uint32_t mask, Natural& out, const Natural& x) const {
  big::copy_if(mask, out, x, count_);
}

SquareModulus::SquareModulus(const Natural& root, size_t bits) : root_(root, bits) {
  const size_t count = root_.count();
  const Natural unit(1);
  auto& [low, high] = r_squared_;
  low.set_bit(first_exponent(bits));
  for (size_t exponent = first_exponent(bits); exponent < last_exponent(count); ++exponent) {
    add(low, low, count);
    add(high, high, count);
    reduce_once(high, root, count);
    subtract_modulo(high, unit, root, count, reduce_once(low, root, count));
  }
  for (size_t i = 0; i < kSquarings; ++i) square(r_squared_);
}

SquareModulus::Element SquareModulus::enter(std::span<const uint8_t> bytes) const {
  const size_t count = root_.count();
  const size_t piece_bits = kBits * count;
  // Horner's rule in base R. Digits stay below 6m.
  Element total;
  for (size_t at = (8 * bytes.size() + piece_bits - 1) / piece_bits; at-- > 0;) {
    Element piece{read(bytes, count, at * count), Natural()};
    multiply(piece, piece, r_squared_);
    multiply(total, total, r_squared_);
    add(total.low, piece.low, count);
    add(total.high, piece.high, count);
  }
  return total;
}

SquareModulus::Element SquareModulus::enter(const Digits& x) const {
  Element out{x.remainder, root_.modulus()};
  subtract(out.high, x.quotient, root_.count());
  multiply(out, out, r_squared_);
  return out;
}

SquareModulus::Digits SquareModulus::leave(const Element& x) const {
  const size_t count = root_.count();
  Digits out;
  root_.sum_.add(x.low);
  root_.reduce(out.remainder);
  root_.sum_.add(root_.quotient_);
  const Natural high = root_.leave(x.high);
  out.quotient[0] = reduce_once(out.remainder, root_.modulus(), count) & 1;
  subtract_modulo(out.quotient, high, root_.modulus(), count);
  return out;
}

void SquareModulus::write(std::span<uint8_t> out, const Element& x) const {
  const Digits digits = leave(x);
  root_.sum_.add_product(digits.quotient, root_.modulus());
  root_.sum_.add(digits.remainder);
  root_.sum_.take_bytes(out);
}

// With a a' = u R - q m, (a - b m)(a' - b' m) / R = u - m (q + a b' + a' b) / R modulo m^2.
void SquareModulus::multiply(Element& out, const Element& x, const Element& y) const {
  root_.multiply(low_, x.low, y.low);
  root_.sum_.add(root_.quotient_);
  root_.sum_.add_product(x.low, y.high);
  root_.sum_.add_product(x.high, y.low);
  root_.reduce(out.high);
  out.low = low_;
}

void SquareModulus::square(Element& x) const {
  low_ = x.low;
  root_.square(x.low);
  root_.sum_.add(root_.quotient_);
  root_.sum_.add_twice_product(low_, x.high);
  root_.reduce(x.high);
}

void SquareModulus::copy_if(uint32_t mask, Element& out, const Element& x) const {
  root_.copy_if(mask, out.low, x.low);
  root_.copy_if(mask, out.high, x.high);
}

bool SquareModulus::invert(Element& x) const {
  Natural inverse = leave(x).remainder;
  const bool is_unit = big::invert(inverse, root_.modulus(), root_.count());
  // An inverse modulo m leaves a product 1 + t m, whose own inverse is 1 - t m.
  const Element estimate = enter(Digits{inverse, Natural()});
  multiply(x, x, estimate);
  Element correction{Natural(1), leave(x).quotient};
  multiply(correction, correction, r_squared_);
  multiply(x, estimate, correction);
  return is_unit;
}

}  // namespace cipherloom::big

#include "math/natural.h"

#include "math/words.h"

namespace cipherloom::big {
namespace {

uint32_t odd_mask(const Natural& x) { return words::sign_mask(x[0] << 31); }

void swap_if(uint32_t mask, Natural& x, Natural& y, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t difference = (x[i] ^ y[i]) & mask;
    x[i] ^= difference;
    y[i] ^= difference;
  }
}

}  // namespace

Natural read(std::span<const uint8_t> bytes, size_t count, size_t first) {
  Natural x;
  for (size_t i = 0; i < count; ++i) {
    // A limb starts at bit 0 or 4 of a byte, so four bytes hold it.
    const size_t bit = (first + i) * kBits;
    uint32_t word = 0;
    for (size_t j = 0; j < 4 && bit / 8 + j < bytes.size(); ++j) {
      word |= uint32_t{bytes[bit / 8 + j]} << (8 * j);
    }
    x[i] = (word >> (bit % 8)) & kLimbMask;
  }
  return x;
}

void add(Natural& x, const Natural& y, size_t count, uint32_t mask) {
  uint32_t carry = 0;
  for (size_t i = 0; i < count; ++i) {
    carry += x[i] + (y[i] & mask);
    x[i] = carry & kLimbMask;
    carry >>= kBits;
  }
}

uint32_t subtract(Natural& x, const Natural& y, size_t count, uint32_t mask) {
  uint32_t difference = 0;
  for (size_t i = 0; i < count; ++i) {
    difference = x[i] - (y[i] & mask) - (difference >> 31);
    x[i] = difference & kLimbMask;
  }
  return words::sign_mask(difference);
}

uint32_t less_mask(const Natural& x, const Natural& y, size_t count) {
  uint32_t difference = 0;
  for (size_t i = 0; i < count; ++i) difference = x[i] - y[i] - (difference >> 31);
  return words::sign_mask(difference);
}

uint32_t equal_mask(const Natural& x, const Natural& y, size_t count) {
  uint32_t differences = 0;
  for (size_t i = 0; i < count; ++i) differences |= x[i] ^ y[i];
  return words::sign_mask(differences - 1);
}

void copy_if(uint32_t mask, Natural& out, const Natural& x, size_t count) {
  for (size_t i = 0; i < count; ++i) out[i] ^= (out[i] ^ x[i]) & mask;
}

void halve(Natural& x, size_t count) {
  for (size_t i = 0; i + 1 < count; ++i) x[i] = (x[i] >> 1) | ((x[i + 1] & 1) << (kBits - 1));
  x[count - 1] >>= 1;
}

uint32_t reduce_once(Natural& x, const Natural& m, size_t count) {
  const uint32_t is_over = ~less_mask(x, m, count);
  subtract(x, m, count, is_over);
  return is_over;
}

void subtract_modulo(Natural& x, const Natural& y, const Natural& m, size_t count, uint32_t mask) {
  add(x, m, count, subtract(x, y, count, mask));
}

// The binary algorithm, with a = u x and b = v x (mod m). Each step takes a bit off a or b, until
// a is 0 and b is the greatest common divisor.
bool invert(Natural& x, const Natural& m, size_t count) {
  Natural a = x;
  Natural b = m;
  Natural u(1);
  Natural v;
  for (size_t step = 0; step < count * kBits * 2; ++step) {
    const uint32_t is_odd = odd_mask(a);
    const uint32_t swaps = is_odd & less_mask(a, b, count);
    swap_if(swaps, a, b, count);
    swap_if(swaps, u, v, count);
    subtract(a, b, count, is_odd);
    subtract_modulo(u, v, m, count, is_odd);
    halve(a, count);
    add(u, m, count, odd_mask(u));
    halve(u, count);
  }
  x = v;
  return equal_mask(b, Natural(1), count) != 0;
}

}  // namespace cipherloom::big

#pragma once

#include <vector>

#include "math/natural.h"
#include "math/words.h"

namespace cipherloom::big {

// base^exponent for an exponent below 2^bits, in a Montgomery or a SquareModulus. Fixed windows,
// and a scan of the whole table for each: only `bits` decides the branches and the addresses.
template <typename Ring, typename Element = typename Ring::Element>
Element power(const Ring& ring, const Element& base, const Natural& exponent, size_t bits) {
  const size_t width = bits > 256 ? 5 : 3;
  std::vector<Element> table(size_t{1} << width, ring.one());
  for (size_t i = 1; i < table.size(); ++i) ring.multiply(table[i], table[i - 1], base);

  Element result = table[0];
  Element factor;
  for (size_t window = (bits + width - 1) / width; window-- > 0;) {
    uint32_t digit = 0;
    for (size_t i = width; i-- > 0;) {
      digit = 2 * digit + exponent.bit(window * width + i);
      ring.square(result);
    }
    for (uint32_t i = 0; i < table.size(); ++i) {
      ring.copy_if(words::sign_mask((i ^ digit) - 1), factor, table[i]);
    }
    ring.multiply(result, result, factor);
  }
  return result;
}

}  // namespace cipherloom::big

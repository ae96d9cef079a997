#include "schemes/gsw/gadget.h"

#include <vector>

namespace cipherloom::gsw {

void decompose(Rows out, Base base, Gadget gadget, ConstRows transformed) {
  const size_t n = out.degree;
  const BaseConversion residues(base, transformed);
  const int32_t* y0 = as_signed(residues.scaled_row(0));
  const int32_t* y1 = as_signed(residues.scaled_row(1));
  const int64_t q0 = base[0].modulus().value();
  const int64_t q1 = base[1].modulus().value();
  const int64_t modulus = q0 * q1;

  // With this added to each digit but the last, they are plain bit fields.
  const int32_t excess = (1 << (gadget.base_bits - 1)) - 1;
  int64_t offset = gadget.place_value(0) / 2;
  for (unsigned digit = 0; digit + 1 < gadget.digits; ++digit) {
    offset += excess * gadget.place_value(digit);
  }

  std::vector<uint64_t> fields(n);
  std::vector<int32_t> signs(n);  // 0 or -1.
  for (size_t j = 0; j < n; ++j) {
    const int64_t x = y0[j] * q1 + y1[j] * q0;  // In (-Q, Q).
    const int64_t negative = x >> 63;
    const int64_t magnitude = (x ^ negative) - negative;
    const int64_t wraps = (modulus / 2 - magnitude) >> 63;
    fields[j] = static_cast<uint64_t>(magnitude + (wraps & (modulus - 2 * magnitude)) + offset);
    signs[j] = static_cast<int32_t>(negative ^ wraps);
  }
  const uint32_t mask = (1U << gadget.base_bits) - 1;
  for (unsigned digit = 0; digit < gadget.digits; ++digit) {
    const unsigned shift = gadget.skipped_bits + digit * gadget.base_bits;
    const int32_t added = digit + 1 < gadget.digits ? excess : 0;
    int32_t* row = as_signed(out[digit]);
    for (size_t j = 0; j < n; ++j) {
      const auto field = static_cast<int32_t>(static_cast<uint32_t>(fields[j] >> shift) & mask);
      row[j] = ((field - added) ^ signs[j]) - signs[j];
    }
  }
}

}  // namespace cipherloom::gsw

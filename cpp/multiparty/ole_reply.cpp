#include "multiparty/ole_reply.h"

#include <vector>

#include "math/bit_stream.h"
#include "math/rows.h"
#include "multiparty/ole_digits.h"
#include "rlwe/arithmetic.h"

namespace cipherloom::ole {
namespace {

uint64_t inverse_modulo_word(uint64_t odd) {
  // Modulo 2^64, the order of every odd number divides 2^62.
  uint64_t inverse = 1;
  for (int bit = 0; bit < 62; ++bit, odd *= odd) inverse *= odd;
  return inverse;
}

// round(2^k * c / Q) is (2^k * c - r) / Q for the centred r = 2^k * c mod Q, and so -r / Q modulo
// 2^k. In r / Q, the mixed-radix digit d_i has the place value 1 / (q_i q_(i+1) ...).
void write_leading_bits(BitWriter& out, ConstRows polynomial, Base base, unsigned bits) {
  const size_t n = polynomial.degree;
  RowBuffer digits(base.size(), n, Secrecy::kSecret);
  std::vector<uint32_t> primes(base.size());
  for (size_t i = 0; i < base.size(); ++i) {
    primes[i] = base[i].modulus().value();
    base[i].inverse(as_signed(digits[i]), polynomial[i], base[i].modulus().power(2, bits));
  }
  to_mixed_radix(digits.rows(), primes);

  SecretVector<uint64_t> kept(n);
  uint64_t place_value = 1;
  for (size_t i = base.size(); i-- > 0;) {
    place_value *= inverse_modulo_word(primes[i]);
    const int32_t* digit = as_signed(digits[i]);
    for (size_t j = 0; j < n; ++j) kept[j] -= static_cast<uint64_t>(digit[j]) * place_value;
  }
  for (const uint64_t field : kept) out.write(field & ((uint64_t{1} << bits) - 1), bits);
}

}  // namespace

void compress_exactly(uint8_t* out, const Ring& ring, ConstCiphertext x, KeptBits bits) {
  BitWriter writer(out);
  for (size_t k = 0; k < 2; ++k) write_leading_bits(writer, x[k], ring.primes_at(x.level), bits[k]);
}

void write_reply(uint8_t* out, const Ring& ring, const bfv::PlainSpace& space, ConstCiphertext x,
                 Line line, ConstCiphertext zero, KeptBits bits) {
  const size_t n = ring.degree();
  const Base base = ring.primes_at(x.level);
  RowBuffer scratch(3 * x.level, n, Secrecy::kSecret);
  const Ciphertext result{scratch.rows(), x.level};
  const Rows operand = scratch.rows().from(2 * x.level);

  prepare_multiplicand(operand, base, {line.alpha, space.limb_count()});
  for (size_t i = 0; i < x.level; ++i) {
    for (size_t k = 0; k < 2; ++k) {
      multiply_rows(result[k][i], x[k][i], operand[i], zero[k][i], n, base[i].modulus());
    }
  }
  bfv::ScaledPlaintext(space, base, line.beta).transform(operand);
  add_to_phase(result, ring, result, operand);
  compress_exactly(out, ring, result, bits);
}

}  // namespace cipherloom::ole

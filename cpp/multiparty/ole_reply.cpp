#include "multiparty/ole_reply.h"

#include <cstring>
#include <vector>

#include "math/rows.h"
#include "multiparty/ole_digits.h"
#include "rlwe/arithmetic.h"

namespace cipherloom::ole {
namespace {

// The low bits of each word, least significant first. They end on a whole byte. Unlike `BitWriter`,
// it stores eight bytes at once.
void pack_fields(uint8_t* out, std::span<const uint64_t> fields, unsigned bits) {
  uint64_t pending = 0;
  unsigned pending_bits = 0;  // Below 64 between fields.
  for (const uint64_t word : fields) {
    const uint64_t field = word & ((uint64_t{1} << bits) - 1);
    pending |= field << pending_bits;
    pending_bits += bits;
    if (pending_bits >= 64) {
      std::memcpy(out, &pending, 8);
      out += 8;
      pending_bits -= 64;
      pending = field >> (bits - pending_bits);
    }
  }
  std::memcpy(out, &pending, pending_bits / 8);
}

// Compresses c = polynomial + addend. round(2^k * c / Q) is (2^k * c - r) / Q for the centred
// r = 2^k * c mod Q, and so -r / Q modulo 2^k. In r / Q, the mixed-radix digit d_i has the place
// value 1 / (q_i q_(i+1) ...). `compress` estimates r / Q in doubles instead.
void write_leading_bits(uint8_t* out, Rows polynomial, ScaledMessage addend, Base base,
                        unsigned bits) {
  const size_t n = polynomial.degree;
  std::vector<uint32_t> primes(base.size());
  for (size_t i = 0; i < base.size(); ++i) {
    const Modulus& q = base[i].modulus();
    const uint32_t shift = q.power(2, bits);
    int32_t* row = as_signed(polynomial[i]);
    primes[i] = q.value();
    base[i].inverse(row, polynomial[i], shift);
    if (addend.coefficients.count == 0) continue;
    reduce_limbs(polynomial[i], addend.coefficients, q.multiply(addend.factor(i), shift), row, n,
                 q);
    centre_row(row, polynomial[i], n, q);
  }
  to_mixed_radix(polynomial, primes);

  SecretVector<uint64_t> kept(n);
  uint64_t place_value = 1;
  for (size_t i = base.size(); i-- > 0;) {
    place_value *= invert_odd<uint64_t>(primes[i]);
    const int32_t* digit = as_signed(polynomial[i]);
    for (size_t j = 0; j < n; ++j) kept[j] -= static_cast<uint64_t>(digit[j]) * place_value;
  }
  pack_fields(out, kept, bits);
}

}  // namespace

void write_reply(uint8_t* out, const Ring& ring, const bfv::PlainSpace& space, ConstCiphertext x,
                 Line line, ConstCiphertext zero, KeptBits bits) {
  const size_t n = ring.degree();
  const Base base = ring.primes_at(x.level);
  RowBuffer alpha(x.level, n, Secrecy::kSecret);
  prepare_multiplicand(alpha.rows(), base, {line.alpha, space.limb_count()});
  const bfv::ScaledPlaintext beta(space, base, line.beta);

  RowBuffer sum(x.level, n, Secrecy::kSecret);
  for (size_t k = 0; k < 2; out += n / 8 * bits[k++]) {
    for (size_t i = 0; i < x.level; ++i) {
      multiply_rows(sum[i], x[k][i], alpha[i], zero[k][i], n, base[i].modulus());
    }
    write_leading_bits(out, sum.rows(), k == 0 ? beta.message() : ScaledMessage{}, base, bits[k]);
  }
}

}  // namespace cipherloom::ole

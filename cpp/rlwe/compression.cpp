#include "rlwe/compression.h"

#include <vector>

#include "math/limbs.h"

// Modulo 2^k is the low bits of plain arithmetic, on a word with room for k bits and one more byte.
namespace cipherloom {
namespace {

using WideWord = unsigned __int128;
constexpr unsigned kMostNarrowBits = 56;

// round(2^k * x / Q) is -[2^k * x]_Q / Q modulo 2^k. With that remainder written as the sum of
// y_i * Q / q_i, less v * Q, it is v - the sum of y_i / q_i.
template <typename Word>
std::vector<Word> leading_bits(ConstRows polynomial, Base base, unsigned bits) {
  BaseConversion remainder(base);
  for (size_t i = 0; i < base.size(); ++i) {
    remainder.load(i, polynomial[i], base[i].modulus().power(2, bits));
  }
  remainder.make_exact();
  std::vector<Word> kept(polynomial.degree);
  for (size_t j = 0; j < kept.size(); ++j) kept[j] = static_cast<Word>(remainder.multiples()[j]);
  for (size_t i = 0; i < base.size(); ++i) {
    const Word inverse = invert_odd<Word>(base[i].modulus().value());
    const int32_t* y = as_signed(remainder.scaled_row(i));
    for (size_t j = 0; j < kept.size(); ++j) kept[j] -= static_cast<Word>(y[j]) * inverse;
  }
  return kept;
}

template <typename Word>
void compress_polynomial(uint8_t* out, ConstRows polynomial, Base base, unsigned bits) {
  Word pending = 0;
  unsigned pending_bits = 0;  // Below 8 between coefficients.
  for (const Word kept : leading_bits<Word>(polynomial, base, bits)) {
    pending |= (kept & ((Word{1} << bits) - 1)) << pending_bits;
    for (pending_bits += bits; pending_bits >= 8; pending_bits -= 8, pending >>= 8) {
      *out++ = static_cast<uint8_t>(pending);
    }
  }
}

// round(Q * c / 2^k) is (Q * c - r) / 2^k for the centred r = Q * c mod 2^k, so -r / 2^k modulo Q.
template <typename Word>
void decompress_polynomial(Rows out, Base base, const uint8_t* bytes, unsigned bits) {
  Word modulus = 1;
  for (const Ntt& prime : base) modulus *= prime.modulus().value();
  const size_t top = (bits - 1) / kLimbBits;
  RowBuffer limbs(top + 1, out.degree);
  const Word half = Word{1} << (bits - 1);
  Word pending = 0;
  unsigned pending_bits = 0;
  for (size_t j = 0; j < out.degree; ++j, pending >>= bits, pending_bits -= bits) {
    for (; pending_bits < bits; pending_bits += 8) pending |= Word{*bytes++} << pending_bits;
    // In two's complement, so the top limb comes out with the sign.
    Word remainder = ((pending * modulus + half) & (2 * half - 1)) - half;
    for (size_t limb = 0; limb < top; ++limb, remainder >>= kLimbBits) {
      limbs[limb][j] = static_cast<uint32_t>(remainder) & ((1U << kLimbBits) - 1);
    }
    limbs[top][j] = static_cast<uint32_t>(remainder);
  }
  for (size_t i = 0; i < base.size(); ++i) {
    const Modulus& q = base[i].modulus();
    const uint32_t factor = q.negate(q.invert(q.power(2, bits)));
    transform_limbs(out[i], {as_signed(limbs[0]), top + 1}, factor, nullptr, base[i]);
  }
}

}  // namespace

void compress(uint8_t* out, const Ring& ring, ConstCiphertext x, KeptBits bits) {
  for (size_t k = 0; k < 2; out += ring.degree() / 8 * bits[k++]) {
    const auto cut =
        bits[k] > kMostNarrowBits ? compress_polynomial<WideWord> : compress_polynomial<uint64_t>;
    cut(out, x[k], ring.primes_at(x.level), bits[k]);
  }
}

void decompress(Ciphertext out, const Ring& ring, const uint8_t* bytes, KeptBits bits) {
  for (size_t k = 0; k < 2; bytes += ring.degree() / 8 * bits[k++]) {
    const auto expand = bits[k] > kMostNarrowBits ? decompress_polynomial<WideWord>
                                                  : decompress_polynomial<uint64_t>;
    expand(out[k], ring.primes_at(out.level), bytes, bits[k]);
  }
}

}  // namespace cipherloom

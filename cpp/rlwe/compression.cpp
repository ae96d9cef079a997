#include "rlwe/compression.h"

#include <vector>

#include "math/limbs.h"

// Modulo 2^k is the low bits of plain 64-bit arithmetic.
namespace cipherloom {
namespace {

uint64_t invert_odd(uint64_t x) {
  uint64_t inverse = x;  // Right in 3 bits, and each Newton step doubles them.
  for (int step = 0; step < 5; ++step) inverse *= 2 - x * inverse;
  return inverse;
}

uint64_t widen(int32_t x) { return static_cast<uint64_t>(int64_t{x}); }

// round(2^k * x / Q) is -[2^k * x]_Q / Q modulo 2^k. With that remainder written as the sum of
// y_i * Q / q_i, less v * Q, it is v - the sum of y_i / q_i.
std::vector<uint64_t> leading_bits(ConstRows polynomial, Base base, unsigned bits) {
  BaseConversion remainder(base);
  for (size_t i = 0; i < base.size(); ++i) {
    remainder.load(i, polynomial[i], base[i].modulus().power(2, bits));
  }
  remainder.make_exact();
  std::vector<uint64_t> kept(polynomial.degree);
  for (size_t j = 0; j < kept.size(); ++j) kept[j] = widen(remainder.multiples()[j]);
  for (size_t i = 0; i < base.size(); ++i) {
    const uint64_t inverse = invert_odd(base[i].modulus().value());
    const int32_t* y = as_signed(remainder.scaled_row(i));
    for (size_t j = 0; j < kept.size(); ++j) kept[j] -= widen(y[j]) * inverse;
  }
  return kept;
}

}  // namespace

void compress(uint8_t* out, const Ring& ring, ConstCiphertext x, KeptBits bits) {
  for (size_t k = 0; k < 2; ++k) {
    uint64_t pending = 0;
    unsigned pending_bits = 0;  // Below 8 between coefficients.
    for (const uint64_t kept : leading_bits(x[k], ring.primes_at(x.level), bits[k])) {
      pending |= (kept & ((uint64_t{1} << bits[k]) - 1)) << pending_bits;
      for (pending_bits += bits[k]; pending_bits >= 8; pending_bits -= 8, pending >>= 8) {
        *out++ = static_cast<uint8_t>(pending);
      }
    }
  }
}

void decompress(Ciphertext out, const Ring& ring, const uint8_t* bytes, KeptBits bits) {
  // round(Q * c / 2^k) is (Q * c - r) / 2^k for the centred r = Q * c mod 2^k, so -r / 2^k modulo
  // Q.
  const Base base = ring.primes_at(out.level);
  const size_t n = ring.degree();
  uint64_t modulus = 1;
  for (const Ntt& prime : base) modulus *= prime.modulus().value();
  RowBuffer limbs(2, n);
  for (size_t k = 0; k < 2; ++k) {
    const unsigned unused = 64 - bits[k];
    uint64_t pending = 0;
    unsigned pending_bits = 0;
    for (size_t j = 0; j < n; ++j, pending >>= bits[k], pending_bits -= bits[k]) {
      for (; pending_bits < bits[k]; pending_bits += 8)
        pending |= uint64_t{*bytes++} << pending_bits;
      const int64_t remainder = static_cast<int64_t>((pending * modulus) << unused) >> unused;
      as_signed(limbs[0])[j] = static_cast<int32_t>(remainder & ((1 << kLimbBits) - 1));
      as_signed(limbs[1])[j] = static_cast<int32_t>(remainder >> kLimbBits);
    }
    for (size_t i = 0; i < base.size(); ++i) {
      const Modulus& q = base[i].modulus();
      const uint32_t factor = q.negate(q.invert(q.power(2, bits[k])));
      reduce_limbs(out[k][i], {as_signed(limbs[0]), 2}, factor, nullptr, n, q);
      base[i].forward(out[k][i]);
    }
  }
}

}  // namespace cipherloom

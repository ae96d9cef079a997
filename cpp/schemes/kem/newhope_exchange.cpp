#include "schemes/kem/newhope_exchange.h"

#include "math/bit_stream.h"
#include "math/residues.h"
#include "math/words.h"
#include "random/shake.h"

namespace cipherloom::newhope {
namespace {

constexpr size_t kKeyBits = 8 * kSymmetricBytes;
constexpr size_t kGroup = 4;
constexpr int64_t kQ = kModulus;

// What a party draws from its seed.
enum Nonce : uint8_t { kSecret, kError, kLastError };

int64_t is_negative(int64_t x) { return static_cast<int64_t>(words::wide_sign_mask(x) & 1); }

}  // namespace

// The lattice's points are the integer vectors and those plus (1/2, 1/2, 1/2, 1/2). A hint is the
// one nearest to 4 (v + coin / 2) / q, in the basis whose last vector is that half, modulo 4.
void write_hints(uint8_t* hints, const Polynomial& v, const uint8_t* coins) {
  const Residues unit(2 * kQ);
  BitReader coin_reader({coins, kSymmetricBytes});
  BitWriter writer(hints);
  for (size_t bit = 0; bit < kKeyBits; ++bit) {
    const auto coin = static_cast<int64_t>(coin_reader.read(1));
    const auto scaled = [&](size_t i) { return 8 * int64_t{v[bit + i * kKeyBits]} + 4 * coin; };
    int64_t distance = 0;
    for (size_t i = 0; i < kGroup; ++i) distance += magnitude(unit.centre(unit.reduce(scaled(i))));
    const int64_t is_half = 1 - is_negative(distance - unit.modulus());
    const auto nearest = [&](size_t i) {
      return unit.divide(scaled(i) + kQ * (1 - is_half)).quotient;
    };
    const int64_t last = nearest(kGroup - 1);
    for (size_t i = 0; i < kGroup; ++i) {
      const int64_t coordinate = i + 1 < kGroup ? nearest(i) - last : 2 * last + is_half;
      writer.write(static_cast<uint64_t>(coordinate & 3), 2);
    }
  }
}

// In units of 1 / 8q: is v / q less a quarter of the hint nearer to an integer point or a half?
void reconcile(uint8_t* key, const Polynomial& v, const uint8_t* hints) {
  const Residues unit(8 * kQ);
  BitWriter writer(key);
  for (size_t bit = 0; bit < kKeyBits; ++bit) {
    const auto hint = [&](size_t i) { return int64_t{hints[bit] >> (2 * i) & 3}; };
    int64_t distance = 0;
    for (size_t i = 0; i < kGroup; ++i) {
      const int64_t halves = (i + 1 < kGroup ? 2 * hint(i) : 0) + hint(kGroup - 1);
      const int64_t offset = 8 * int64_t{v[bit + i * kKeyBits]} - kQ * halves;
      distance += magnitude(unit.centre(unit.reduce(offset)));
    }
    writer.write(static_cast<uint64_t>(is_negative(unit.modulus() - distance)), 1);
  }
}

// The sum of two of the KEM's draws, which are binomial on [-8, 8].
void Exchange::sample(Polynomial& out, const uint8_t* seed, uint8_t nonce, bool transformed) const {
  Polynomial other(out.size());
  const auto draw = transformed ? &Ring::sample_transformed : &Ring::sample;
  (ring_.*draw)(out, seed, static_cast<uint8_t>(2 * nonce));
  (ring_.*draw)(other, seed, static_cast<uint8_t>(2 * nonce + 1));
  for (size_t i = 0; i < out.size(); ++i) out[i] = words::reduce_once(out[i] + other[i], kModulus);
}

void Exchange::publish(uint8_t* out, const uint8_t* public_seed, const Polynomial& secret,
                       const uint8_t* seed) const {
  Polynomial a(ring_.degree());
  Polynomial sum(ring_.degree());
  ring_.expand(a, public_seed);
  sample(sum, seed, kError, true);
  ring_.add_product(sum, a, secret);
  ring_.pack(out, sum);
}

void Exchange::offer(uint8_t* offer, const uint8_t* seed) const {
  Polynomial secret(ring_.degree());
  sample(secret, seed, kSecret, true);
  publish(offer + kSymmetricBytes, offer, secret, seed);
}

void Exchange::answer(uint8_t* answer, uint8_t* key, const uint8_t* offer,
                      const uint8_t* seed) const {
  Polynomial secret(ring_.degree());
  Polynomial b(ring_.degree());
  Polynomial v(ring_.degree());
  Polynomial error(ring_.degree());
  sample(secret, seed, kSecret, true);
  publish(answer, offer, secret, seed);
  ring_.unpack(b, offer + kSymmetricBytes);
  ring_.multiply_to_coefficients(v, b, secret);
  sample(error, seed, kLastError, false);
  for (size_t i = 0; i < v.size(); ++i) v[i] = words::reduce_once(v[i] + error[i], kModulus);

  // The noise's hashes have two more bytes of input, so this one is independent of them.
  SecretVector<uint8_t> coins(kSymmetricBytes);
  Shake(ShakeRate::k256, {{seed, kSymmetricBytes}}).read(coins.data(), coins.size());
  uint8_t* hints = answer + ring_.packed_bytes();
  write_hints(hints, v, coins.data());
  reconcile(key, v, hints);
}

void Exchange::shared_product(Polynomial& v, const uint8_t* answer, const uint8_t* seed) const {
  Polynomial secret(ring_.degree());
  Polynomial u(ring_.degree());
  sample(secret, seed, kSecret, true);
  ring_.unpack(u, answer);
  ring_.multiply_to_coefficients(v, u, secret);
}

void Exchange::finish(uint8_t* key, const uint8_t* answer, const uint8_t* seed) const {
  Polynomial v(kDegree);
  shared_product(v, answer, seed);
  reconcile(key, v, answer + ring_.packed_bytes());
}

void Exchange::write_operands(uint32_t* out, const uint8_t* public_seed, const uint8_t* answer,
                              const uint8_t* seed) const {
  Polynomial x(kDegree);
  ring_.expand(x, public_seed);
  for (size_t i = 0; i < kDegree; ++i) *out++ = x[ring_.position_of(i)];
  for (const Nonce nonce : {kSecret, kError}) {
    sample(x, seed, nonce, false);
    for (size_t i = 0; i < kDegree; ++i) *out++ = x[reverse_bits(i, kDegree)];
  }
  shared_product(x, answer, seed);
  for (const uint32_t coefficient : x) *out++ = coefficient;
}

}  // namespace cipherloom::newhope

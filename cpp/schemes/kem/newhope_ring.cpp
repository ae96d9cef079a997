#include "schemes/kem/newhope_ring.h"

#include <array>
#include <bit>
#include <utility>

#include "math/bit_stream.h"
#include "math/rows.h"
#include "math/words.h"
#include "random/shake.h"

namespace cipherloom::newhope {
namespace {

// Coefficients are drawn in blocks, each from its own hash.
constexpr size_t kBlock = 64;
constexpr size_t kMessageBits = 8 * kSymmetricBytes;
constexpr uint32_t kLeastNonResidue = 11;

// Each field is below 2^bits, and together they fill whole bytes.
template <typename Field>
void write_fields(uint8_t* out, size_t count, unsigned bits, Field field) {
  BitWriter writer(out);
  for (size_t i = 0; i < count; ++i) writer.write(field(i), bits);
}

template <typename Use>
void read_fields(const uint8_t* bytes, size_t count, unsigned bits, Use use) {
  BitReader reader({bytes, count * bits / 8});
  for (size_t i = 0; i < count; ++i) use(i, static_cast<uint32_t>(reader.read(bits)));
}

}  // namespace

// The specification's value i is at gamma^(2i + 1), and gamma is an odd power of our root psi.
Ring::Ring(size_t n) : ntt_(kModulus, n), positions_(n) {
  const uint32_t gamma = n == 512 ? 10968 : 7;
  const uint32_t psi =
      modulus().power(kLeastNonResidue, static_cast<uint32_t>((kModulus - 1) / (2 * n)));
  size_t exponent = 1;
  for (uint32_t power = psi; power != gamma; power = modulus().multiply(power, psi)) ++exponent;
  for (size_t i = 0; i < n; ++i)
    positions_[i] = position_of_exponent(exponent * (2 * i + 1) % (2 * n), n);
}

void Ring::expand(Polynomial& out, const uint8_t* public_seed) const {
  for (size_t start = 0; start < degree(); start += kBlock) {
    const auto block = static_cast<uint8_t>(start / kBlock);
    Shake stream(ShakeRate::k128, {{public_seed, kSymmetricBytes}, {&block, 1}});
    for (size_t i = start; i < start + kBlock;) {
      uint16_t word = 0;
      stream.read(&word, sizeof word);
      if (word < 5 * kModulus) out[positions_[i++]] = word % kModulus;
    }
  }
}

void Ring::sample(Polynomial& out, const uint8_t* seed, uint8_t nonce) const {
  SecretVector<uint8_t> coins(2 * kBlock);
  for (size_t start = 0; start < degree(); start += kBlock) {
    const std::array<uint8_t, 2> suffix{nonce, static_cast<uint8_t>(start / kBlock)};
    Shake(ShakeRate::k256, {{seed, kSymmetricBytes}, suffix}).read(coins.data(), coins.size());
    for (size_t i = 0; i < kBlock; ++i) {
      const int error = std::popcount(coins[2 * i]) - std::popcount(coins[2 * i + 1]);
      out[start + i] = words::lift_negative(static_cast<uint32_t>(error), kModulus);
    }
  }
}

void Ring::sample_transformed(Polynomial& out, const uint8_t* seed, uint8_t nonce) const {
  sample(out, seed, nonce);
  for (size_t i = 0; i < degree(); ++i) {
    const size_t reversed = reverse_bits(i, degree());
    if (i < reversed) std::swap(out[i], out[reversed]);
  }
  ntt_.forward(out.data());
}

void Ring::add_product(Polynomial& sum, const Polynomial& x, const Polynomial& y) const {
  Polynomial scaled(degree());
  scale_row(scaled.data(), as_signed(x.data()), modulus().montgomery_factor(), degree(), modulus());
  multiply_rows(sum.data(), scaled.data(), y.data(), sum.data(), degree(), modulus());
}

void Ring::multiply_to_coefficients(Polynomial& out, const Polynomial& x,
                                    const Polynomial& y) const {
  multiply_rows(out.data(), x.data(), y.data(), nullptr, degree(), modulus());
  ntt_.inverse(as_signed(out.data()), out.data(), modulus().montgomery_factor());
  for (uint32_t& coefficient : out) coefficient = words::lift_negative(coefficient, kModulus);
}

void Ring::pack(uint8_t* out, const Polynomial& x) const {
  write_fields(out, degree(), kPackedBits, [&](size_t i) { return x[positions_[i]]; });
}

void Ring::unpack(Polynomial& out, const uint8_t* bytes) const {
  read_fields(bytes, degree(), kPackedBits, [&](size_t i, uint32_t field) {
    out[positions_[i]] = words::reduce_once(field, kModulus);
  });
}

// A division would take variable time. The reciprocal is exact below 2^32 / q, which is over 9q.
void Ring::compress(uint8_t* out, const Polynomial& x) const {
  constexpr uint32_t kReciprocal = UINT32_MAX / kModulus + 1;
  write_fields(out, degree(), kCompressedBits, [&](size_t i) {
    return words::multiply_high(8 * x[i] + kModulus / 2, kReciprocal) & 7;
  });
}

void Ring::decompress(Polynomial& out, const uint8_t* bytes) const {
  read_fields(bytes, degree(), kCompressedBits,
              [&](size_t i, uint32_t field) { out[i] = (field * kModulus + 4) / 8; });
}

void add_message(Polynomial& x, const uint8_t* message) {
  for (size_t i = 0; i < x.size(); ++i) {
    const uint32_t is_set =
        words::sign_mask(uint32_t{message[i % kMessageBits / 8]} << (31 - i % 8));
    x[i] = words::reduce_once(x[i] + (is_set & (kModulus / 2)), kModulus);
  }
}

// A bit is set if its coefficients lie within q / 4 of q / 2 on average.
void decode_message(uint8_t* message, const Polynomial& x) {
  const auto limit = static_cast<uint32_t>(x.size() / kMessageBits * kModulus / 4);
  write_fields(message, kMessageBits, 1, [&](size_t bit) {
    uint32_t distance = 0;
    for (size_t i = bit; i < x.size(); i += kMessageBits) {
      const uint32_t offset = x[i] - kModulus / 2;
      const uint32_t negative = words::sign_mask(offset);
      distance += (offset ^ negative) - negative;
    }
    return words::sign_mask(distance - limit) & 1;
  });
}

}  // namespace cipherloom::newhope

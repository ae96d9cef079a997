#include "rlwe/switching_key.h"

#include <algorithm>
#include <array>

#include "math/bit_packing.h"
#include "math/rows.h"

namespace cipherloom {
namespace {

// The two secrets of a key, transformed and in Montgomery form.
struct SecretPair {
  RowBuffer derived;
  ConstRows from;
  ConstRows to;
};

SecretPair secrets_for(const Ring& ring, const SecretKey& secret, uint32_t element) {
  const Base base = ring.all_primes();
  const size_t n = ring.degree();
  const ConstRows s = secret.rows();
  SecretPair pair{RowBuffer(base.size(), n, Secrecy::kSecret), s, s};
  if (element == kRelinearization) {
    for (size_t i = 0; i < base.size(); ++i) {
      multiply_rows(pair.derived[i], s[i], s[i], nullptr, n, base[i].modulus());
    }
    pair.from = pair.derived.rows();
  } else {
    const Automorphism backwards(Modulus(static_cast<uint32_t>(2 * n)).invert(element), n);
    for (size_t i = 0; i < base.size(); ++i) backwards.apply(pair.derived[i], s[i]);
    pair.to = pair.derived.rows();
  }
  return pair;
}

}  // namespace

void add_gadget_multiple(Rows body, const Ring& ring, size_t digit, ConstRows secret) {
  const DigitShape shape = ring.digits();
  const size_t first = digit / shape.digits_per_group * shape.primes_per_group;
  const uint32_t place_value = 1U << (digit % shape.digits_per_group * shape.field_bits());
  for (size_t i = first; i < std::min(first + shape.primes_per_group, ring.top_level()); ++i) {
    const Modulus& q = ring.all_primes()[i].modulus();
    const uint32_t gadget = q.multiply(place_value, product_modulo(ring.special_primes(), q));
    const std::array<ScaledRow, 2> terms{
        {{as_signed(body[i]), 1},
         {as_signed(secret[i]), q.multiply(gadget, q.invert(q.montgomery_factor()))}}};
    sum_scaled_rows(body[i], terms, ring.degree(), q);
  }
}

void generate_switching_key(uint8_t* out, const Ring& ring, const SecretKey& secret,
                            uint32_t element, const uint8_t* mask_seed, Generator& randomness) {
  const Base base = ring.all_primes();
  const SecretPair secrets = secrets_for(ring, secret, element);
  RowBuffer body(base.size(), ring.degree());
  RowBuffer mask(base.size(), ring.degree());
  out = std::copy_n(mask_seed, kSeedBytes, out);
  for (uint32_t digit = 0; digit < ring.digit_count(ring.top_level()); ++digit) {
    // Two digits with one mask would give the secret away by subtraction.
    expand_uniform(mask.rows(), base, mask_seed, digit);
    encrypt_body(body.rows(), mask.rows(), secrets.to, base, {}, randomness);
    add_gadget_multiple(body.rows(), ring, digit, secrets.from);
    out = pack_rows(out, body.rows(), base);
  }
}

SwitchingKey::SwitchingKey(const Ring& ring, uint32_t element)
    : prime_count_(ring.all_primes().size()),
      rows_(2 * ring.digit_count(ring.top_level()) * prime_count_, ring.degree()) {
  if (element != kRelinearization) automorphism_.emplace(element, ring.degree());
}

std::optional<SwitchingKey> SwitchingKey::unpack(const Ring& ring, uint32_t element,
                                                 const uint8_t* bytes, bool seeded) {
  const Base base = ring.all_primes();
  const size_t digits = ring.digit_count(ring.top_level());
  const uint8_t* bodies = bytes + (seeded ? kSeedBytes : digits * packed_bytes(base));
  SwitchingKey key(ring, element);
  for (uint32_t digit = 0; digit < digits; ++digit) {
    const Ciphertext pair{key.rows_.rows().from(base.size() * 2 * digit), base.size()};
    const size_t offset = digit * packed_bytes(base);
    if (!unpack_rows(pair[0], bodies + offset, base)) return {};
    if (seeded) {
      expand_uniform(pair[1], base, bytes, digit);
    } else if (!unpack_rows(pair[1], bytes + offset, base)) {
      return {};
    }
    for (size_t i = 0; i < base.size(); ++i) {
      const Modulus& q = base[i].modulus();
      uint32_t factor = q.montgomery_factor();
      if (i < ring.top_level()) {
        factor = q.multiply(factor, inverse_modulo(ring.special_primes(), q));
      }
      for (size_t k = 0; k < 2; ++k) {
        scale_row(pair[k][i], as_signed(pair[k][i]), factor, ring.degree(), q);
      }
    }
  }
  return key;
}

}  // namespace cipherloom

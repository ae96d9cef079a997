#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "math/automorphism.h"
#include "math/buffer.h"
#include "random/generator.h"
#include "rlwe/encryption.h"
#include "rlwe/ring.h"

namespace cipherloom {

// A switching key holds, for each digit, an encryption modulo QP of P * gadget * (old secret) under
// the new secret. The gadget is the digit's place value modulo its group's primes, and 0 modulo the
// others.
//
// Galois element 1 stands for the relinearization key, from s^2 to s. For any other g, the key
// leads from s to the preimage of s under x -> x^g. The automorphism then comes last, so all the
// rotations of one ciphertext can share its digits.
constexpr uint32_t kRelinearization = 1;

// body += P * gadget * secret, for a secret in Montgomery form.
void add_gadget_multiple(Rows body, const Ring& ring, size_t digit, ConstRows secret);

// Writes the seed of the masks, which must be fresh, and then each digit's packed body.
void generate_switching_key(uint8_t* out, const Ring& ring, const SecretKey& secret,
                            uint32_t element, const uint8_t* mask_seed, Generator& randomness);

// A key expanded for use: in Montgomery form, and divided by P modulo the ciphertext primes.
class SwitchingKey {
 public:
  // Empty if a residue is out of range. Without a seed, each digit's packed mask comes first.
  static std::optional<SwitchingKey> unpack(const Ring& ring, uint32_t element,
                                            const uint8_t* bytes, bool seeded);

  [[nodiscard]] const uint32_t* row(size_t digit, size_t component, size_t prime) const {
    return rows_[(2 * digit + component) * prime_count_ + prime];
  }
  // Null for the relinearization key.
  [[nodiscard]] const Automorphism* automorphism() const {
    return automorphism_ ? &*automorphism_ : nullptr;
  }

 private:
  SwitchingKey(const Ring& ring, uint32_t element);

  size_t prime_count_;
  RowBuffer rows_;
  std::optional<Automorphism> automorphism_;
};

}  // namespace cipherloom

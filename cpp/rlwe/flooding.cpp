#include "rlwe/flooding.h"

#include "random/samplers.h"
#include "rlwe/arithmetic.h"
#include "rlwe/encryption.h"

namespace cipherloom {

void flood(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext public_key,
           unsigned bits, Generator& randomness) {
  const size_t limb_count = bits / kLimbBits + 1;
  RowBuffer noise(limb_count, ring.degree(), Secrecy::kSecret);
  sample_wide(as_signed(noise[0]), ring.degree(), bits, randomness);
  encrypt_with_public(out, ring, public_key, {{as_signed(noise[0]), limb_count}}, randomness);
  add(out, ring, out, x);
}

}  // namespace cipherloom

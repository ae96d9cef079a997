#include "rlwe/serialization.h"

#include <algorithm>

#include "math/bit_packing.h"
#include "rlwe/encryption.h"

namespace cipherloom {

size_t ciphertext_bytes(const Ring& ring, size_t level, bool seeded) {
  const size_t polynomial = packed_bytes(ring.primes_at(level));
  return polynomial + (seeded ? kSeedBytes : polynomial);
}

void pack_ciphertext(uint8_t* out, const Ring& ring, ConstCiphertext x, const uint8_t* mask_seed) {
  const Base base = ring.primes_at(x.level);
  out = pack_rows(out, x[0], base);
  if (mask_seed == nullptr) {
    pack_rows(out, x[1], base);
  } else {
    std::copy_n(mask_seed, kSeedBytes, out);
  }
}

bool unpack_ciphertext(Ciphertext out, const Ring& ring, const uint8_t* bytes, bool seeded) {
  const Base base = ring.primes_at(out.level);
  if (!unpack_rows(out[0], bytes, base)) return false;
  bytes += packed_bytes(base);
  if (!seeded) return unpack_rows(out[1], bytes, base);
  expand_uniform(out[1], base, bytes, 0);
  return true;
}

}  // namespace cipherloom

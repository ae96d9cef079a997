#include "multiparty/ole_digits.h"
#include "multiparty/ole_reply.h"
#include "multiparty/ole_values.h"
#include "random/samplers.h"
#include "wasm/boundary.h"

namespace cipherloom {

// Uniform on [-2^bits, 2^bits), as bits / 30 + 1 rows of limbs.
CIPHERLOOM_EXPORT(ole_sample_mask)
void ole_sample_mask(int32_t* out, size_t degree, unsigned bits, const uint8_t* seed) {
  Generator randomness(seed);
  sample_wide(out, degree, bits, randomness);
}

CIPHERLOOM_EXPORT(ole_sample_values)
void ole_sample_values(double* out, size_t count, double modulus, const uint8_t* seed) {
  Generator randomness(seed);
  ole::sample_values({out, count}, static_cast<int64_t>(modulus), randomness);
}

CIPHERLOOM_EXPORT(ole_encode)
void ole_encode(int32_t* out, const Handle<bfv::PlainSpace>* space, const double* values,
                size_t degree, double modulus, const int32_t* mask, size_t mask_limbs) {
  ole::encode_values(out, space->value, {values, degree}, static_cast<int64_t>(modulus),
                     {mask, mask_limbs});
}

// Centred residues to mixed-radix digits, in place.
CIPHERLOOM_EXPORT(ole_mixed_radix)
void ole_mixed_radix(uint32_t* rows, size_t degree, const uint32_t* primes, size_t count) {
  ole::to_mixed_radix({rows, degree}, {primes, count});
}

CIPHERLOOM_EXPORT(ole_join)
void ole_join(double* out, const uint32_t* digits, size_t degree, const uint32_t* radices,
              size_t count, double modulus) {
  ole::join_digits(out, {digits, degree}, {radices, count}, static_cast<int64_t>(modulus));
}

CIPHERLOOM_EXPORT(ole_reply)
void ole_reply(uint8_t* out, RingHandle ring, size_t level, const Handle<bfv::PlainSpace>* space,
               const uint32_t* x, const int32_t* alpha, const int32_t* beta, const uint32_t* zero,
               size_t zero_level, unsigned body_bits, unsigned mask_bits) {
  ole::write_reply(out, ring->value, space->value, view(x, ring, level), {alpha, beta},
                   view(zero, ring, zero_level), {body_bits, mask_bits});
}

}  // namespace cipherloom

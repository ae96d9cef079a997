// What one party does to its own shares. They are 64-bit words, and moduli are whole doubles from
// 2 to 2^50. Each function works in place unless it has an `out`.
#include <span>

#include "math/limbs.h"
#include "math/residues.h"
#include "math/words.h"
#include "random/table_sampler.h"
#include "wasm/boundary.h"

namespace cipherloom {
namespace {

int64_t whole(double value) { return static_cast<int64_t>(value); }

}  // namespace

// slope * x + constant, where |slope * x| is below 2^47 times the modulus.
CIPHERLOOM_EXPORT(shares_affine)
void shares_affine(int64_t* shares, size_t count, double slope, double constant, double modulus) {
  const Residues ring(whole(modulus));
  for (int64_t& share : std::span(shares, count)) {
    LongSum sum;
    sum.add(share, whole(slope));
    sum.add(whole(constant));
    share = ring.reduce(sum);
  }
}

CIPHERLOOM_EXPORT(shares_add)
void shares_add(int64_t* shares, size_t count, const int64_t* addends, double modulus) {
  const Residues ring(whole(modulus));
  for (size_t i = 0; i < count; ++i) shares[i] = ring.reduce(shares[i] + addends[i]);
}

// The modulus is a power of two.
CIPHERLOOM_EXPORT(shares_square)
void shares_square(uint64_t* shares, size_t count, double modulus) {
  const auto mask = static_cast<uint64_t>(modulus) - 1;
  for (uint64_t& share : std::span(shares, count)) share = (share * share) & mask;
}

CIPHERLOOM_EXPORT(shares_field)
void shares_field(int64_t* shares, size_t count, unsigned lowest, unsigned bits, bool is_signed) {
  for (int64_t& share : std::span(shares, count)) {
    const uint64_t top = static_cast<uint64_t>(share) << (64 - lowest - bits);
    share = is_signed ? static_cast<int64_t>(top) >> (64 - bits)
                      : static_cast<int64_t>(top >> (64 - bits));
  }
}

CIPHERLOOM_EXPORT(shares_at_least)
void shares_at_least(int64_t* shares, size_t count, double least) {
  for (int64_t& share : std::span(shares, count)) {
    share = static_cast<int64_t>(words::wide_sign_mask(whole(least) - 1 - share) & 1);
  }
}

// A public place of -1 gives zero.
CIPHERLOOM_EXPORT(shares_gather)
void shares_gather(int64_t* out, size_t count, const int64_t* shares, const int32_t* places) {
  for (size_t i = 0; i < count; ++i) out[i] = places[i] < 0 ? 0 : shares[places[i]];
}

// A public sparse matrix times the shares. Each row's factors total below 2^47 in magnitude.
CIPHERLOOM_EXPORT(shares_mix)
void shares_mix(int64_t* out, size_t count, const int64_t* shares, const uint32_t* row_starts,
                const uint32_t* columns, const int32_t* factors, double modulus) {
  const Residues ring(whole(modulus));
  for (size_t row = 0; row < count; ++row) {
    LongSum sum;
    for (size_t k = row_starts[row]; k < row_starts[row + 1]; ++k) {
      sum.add(shares[columns[k]], factors[k]);
    }
    out[row] = ring.reduce(sum);
  }
}

CIPHERLOOM_EXPORT(shares_sample)
void shares_sample(int64_t* out, size_t count, double modulus, const uint8_t* seed) {
  Generator randomness(seed);
  sample_residues(out, count, Residues(whole(modulus)), randomness);
}

CIPHERLOOM_EXPORT(shares_from_doubles)
void shares_from_doubles(int64_t* out, size_t count, const double* values) {
  for (size_t i = 0; i < count; ++i) out[i] = whole(values[i]);
}

// Two rows of limbs, for residues.
CIPHERLOOM_EXPORT(shares_to_limbs)
void shares_to_limbs(int32_t* out, size_t count, const int64_t* shares) {
  for (size_t i = 0; i < count; ++i) {
    out[i] = static_cast<int32_t>(shares[i] & ((1 << kLimbBits) - 1));
    out[count + i] = static_cast<int32_t>(shares[i] >> kLimbBits);
  }
}

}  // namespace cipherloom

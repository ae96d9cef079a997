#include "math/bit_packing.h"
#include "math/rows.h"
#include "multiparty/decryption_share.h"
#include "multiparty/joint_relinearization.h"
#include "multiparty/shamir.h"
#include "random/samplers.h"
#include "wasm/boundary.h"

// Joint keys. Here a polynomial has `level` rows, which may include the special primes, and `count`
// of them lie one after another.
namespace cipherloom {
namespace {

using namespace multiparty;
using SecretHandle = const Handle<SecretKey>*;

template <typename Word>
RowView<Word> rows_of(Word* words, RingHandle ring) {
  return {words, ring->value.degree()};
}

}  // namespace

CIPHERLOOM_EXPORT(polynomials_pack)
void polynomials_pack(uint8_t* out, RingHandle ring, size_t level, size_t count,
                      const uint32_t* x) {
  for (size_t k = 0; k < count; ++k) {
    out = pack_rows(out, rows_of(x, ring).from(k * level), ring->value.primes_at(level));
  }
}

// False if a residue is out of range.
CIPHERLOOM_EXPORT(polynomials_add_packed)
bool polynomials_add_packed(uint32_t* sums, RingHandle ring, size_t level, size_t count,
                            const uint8_t* bytes) {
  const Base base = ring->value.primes_at(level);
  RowBuffer term(level, ring->value.degree());
  for (size_t k = 0; k < count; ++k) {
    if (!unpack_rows(term.rows(), bytes + k * packed_bytes(base), base)) return false;
    const Rows sum = rows_of(sums, ring).from(k * level);
    for (size_t i = 0; i < level; ++i)
      add_rows(sum[i], sum[i], term[i], sum.degree, base[i].modulus());
  }
  return true;
}

// In constant time, for a term of any words.
CIPHERLOOM_EXPORT(polynomial_add_secret)
void polynomial_add_secret(uint32_t* sum, RingHandle ring, size_t level, uint32_t* term) {
  const size_t n = ring->value.degree();
  for (size_t i = 0; i < level; ++i, sum += n, term += n) {
    const Modulus& q = ring->value.all_primes()[i].modulus();
    scale_row(term, as_signed(term), 1, n, q);
    add_rows(sum, sum, term, n, q);
  }
}

// In place, to centred residues of the coefficients.
CIPHERLOOM_EXPORT(polynomial_coefficients)
void polynomial_coefficients(uint32_t* x, RingHandle ring, size_t level) {
  const Rows rows = rows_of(x, ring);
  for (size_t i = 0; i < level; ++i)
    ring->value.all_primes()[i].inverse(as_signed(rows[i]), rows[i]);
}

CIPHERLOOM_EXPORT(relinearization_start)
void relinearization_start(uint32_t* out, RingHandle ring, SecretHandle share,
                           SecretHandle ephemeral, const uint8_t* mask_seed, const uint8_t* seed) {
  Generator randomness(seed);
  start_relinearization(rows_of(out, ring), ring->value, {share->value, ephemeral->value},
                        mask_seed, randomness);
}

CIPHERLOOM_EXPORT(relinearization_finish)
void relinearization_finish(uint32_t* out, RingHandle ring, SecretHandle share,
                            SecretHandle ephemeral, const uint32_t* sums, const uint8_t* seed) {
  Generator randomness(seed);
  finish_relinearization(rows_of(out, ring), ring->value, {share->value, ephemeral->value},
                         rows_of(sums, ring), randomness);
}

// With a threshold of 1, a share is the secret itself.
CIPHERLOOM_EXPORT(threshold_deal)
void threshold_deal(uint32_t* out, RingHandle ring, SecretHandle secret, size_t threshold,
                    size_t parties, const uint8_t* seed) {
  deal(rows_of(out, ring), ring->value.primes_at(ring->value.top_level()), secret->value.rows(),
       threshold, parties, seed);
}

CIPHERLOOM_EXPORT(threshold_share)
void threshold_share(uint32_t* out, RingHandle ring, size_t level, const uint32_t* x,
                     const uint32_t* key, uint32_t party, const uint32_t* members,
                     size_t member_count, unsigned flood_bits, const uint8_t* seed) {
  Generator randomness(seed);
  decryption_share(rows_of(out, ring), ring->value.primes_at(level), view(x, ring, level)[1],
                   {rows_of(key, ring), party, {members, member_count}}, flood_bits, randomness);
}

CIPHERLOOM_EXPORT(threshold_pad)
void threshold_pad(uint32_t* share, RingHandle ring, size_t level, const uint8_t* seed,
                   bool subtracts) {
  add_pad(rows_of(share, ring), ring->value.primes_at(level), seed, subtracts);
}

CIPHERLOOM_EXPORT(shares_of_zero)
void shares_of_zero(uint32_t* out, const int32_t* groups, size_t count, uint32_t modulus,
                    const uint8_t* seed) {
  Generator randomness(seed);
  sample_shares_of_zero(out, groups, count, Modulus(modulus), randomness);
}

}  // namespace cipherloom

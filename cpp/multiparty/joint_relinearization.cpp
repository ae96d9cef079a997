#include "multiparty/joint_relinearization.h"

#include "math/rows.h"
#include "rlwe/switching_key.h"

namespace cipherloom::multiparty {

void start_relinearization(Rows out, const Ring& ring, RelinearizationSecrets secrets,
                           const uint8_t* mask_seed, Generator& randomness) {
  const Base base = ring.all_primes();
  const size_t digits = ring.digit_count(ring.top_level());
  RowBuffer mask(base.size(), ring.degree());
  for (uint32_t digit = 0; digit < digits; ++digit) {
    const Rows h0 = out.from(digit * base.size());
    const Rows h1 = out.from((digits + digit) * base.size());
    expand_uniform(mask.rows(), base, mask_seed, digit);
    encrypt_body(h0, mask.rows(), secrets.ephemeral.rows(), base, {}, randomness);
    add_gadget_multiple(h0, ring, digit, secrets.share.rows());
    // The error is symmetric, so negating e - s_i a gives h1.
    encrypt_body(h1, mask.rows(), secrets.share.rows(), base, {}, randomness);
    for (size_t i = 0; i < base.size(); ++i) {
      const Modulus& q = base[i].modulus();
      scale_row(h1[i], as_signed(h1[i]), q.negate(1), ring.degree(), q);
    }
  }
}

void finish_relinearization(Rows out, const Ring& ring, RelinearizationSecrets secrets,
                            ConstRows sums, Generator& randomness) {
  const Base base = ring.all_primes();
  const size_t n = ring.degree();
  const size_t digits = ring.digit_count(ring.top_level());
  const ConstRows s = secrets.share.rows();
  RowBuffer difference(base.size(), n, Secrecy::kSecret);
  for (size_t i = 0; i < base.size(); ++i) {
    subtract_rows(difference[i], s[i], secrets.ephemeral.rows()[i], n, base[i].modulus());
  }
  for (size_t digit = 0; digit < digits; ++digit) {
    const Rows b = out.from(digit * base.size());
    const ConstRows h0 = sums.from(digit * base.size());
    const ConstRows h1 = sums.from((digits + digit) * base.size());
    encrypt_body(b, h1, difference.rows(), base, {}, randomness);
    for (size_t i = 0; i < base.size(); ++i) {
      multiply_rows(b[i], h0[i], s[i], b[i], n, base[i].modulus());
    }
  }
}

}  // namespace cipherloom::multiparty

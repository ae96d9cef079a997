#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "scheme.h"

namespace cipherloom::native {

// Oblivious linear evaluation modulo t in one plaintext space, which may be a lane of a lifted
// batch.
class OleLane {
 public:
  using Values = std::vector<double>;
  static constexpr size_t kLevel = 6;

  OleLane(Scheme& bfv, double t, double plain_modulus, bool slots)
      : bfv_(bfv),
        t_(t),
        space_(own<bfv::PlainSpace>(bfv_space_create(plain_modulus, bfv.n, slots))),
        bits_{static_cast<unsigned>(std::ceil(std::log2(plain_modulus))) + 2,
              static_cast<unsigned>(std::ceil(std::log2(plain_modulus))) + 11} {}

  [[nodiscard]] Slots encode(const Values& values, const Slots& mask = {}) const {
    Slots out(space_->value.limb_count() * bfv_.n);
    ole_encode(out.data(), space_.get(), values.data(), bfv_.n, t_, mask.data(),
               mask.size() / bfv_.n);
    return out;
  }

  // Gives the decrypted rows of x * alpha + beta.
  Slots evaluate(const Values& x, const Slots& alpha, const Slots& beta) {
    const RingHandle ring = bfv_.ring.get();
    Words request = bfv_.blank(kLevel);
    bfv_encrypt_secret(request.data(), ring, kLevel, space_.get(), encode(x).data(),
                       bfv_.secret.get(), bfv_.seed().data(), bfv_.seed().data());
    Words zero = bfv_.blank(bfv_.top);
    rlwe_encrypt_public(zero.data(), ring, bfv_.top, bfv_.public_key.data(), nullptr, 0,
                        bfv_.seed().data());
    const Bytes bytes = reply(request, alpha, beta, zero, bfv_.top);

    Words expanded = bfv_.blank(2);
    ciphertext_decompress(expanded.data(), ring, 2, bytes.data(), bits_[0], bits_[1]);
    Slots outputs(alpha.size());
    check(bfv_decrypt(outputs.data(), ring, 2, space_.get(), expanded.data(), bfv_.secret.get()),
          "noise of an OLE reply");

    Words sum = bfv_.blank(kLevel);
    ciphertext_multiply_plain(sum.data(), ring, kLevel, request.data(), alpha.data(),
                              space_->value.limb_count());
    Words lowered = bfv_.blank(kLevel);
    const auto half = static_cast<ptrdiff_t>(lowered.size() / 2);
    std::copy_n(zero.begin() + std::ssize(zero) / 2, half, lowered.begin() + half);
    ciphertext_add(sum.data(), ring, kLevel, lowered.data(), false);
    check(bytes == simulate(sum, outputs), "an OLE reply follows from c1, the key and the outputs");
    return outputs;
  }

 private:
  [[nodiscard]] Bytes reply(const Words& x, const Slots& alpha, const Slots& beta,
                            const Words& zero, size_t zero_level) const {
    Bytes out(bfv_.n / 8 * (bits_[0] + bits_[1]));
    ole_reply(out.data(), bfv_.ring.get(), kLevel, space_.get(), x.data(), alpha.data(),
              beta.data(), zero.data(), zero_level, bits_[0], bits_[1]);
    return out;
  }

  // The privacy proof's simulator: it keeps only c1, and puts the outputs under it afresh.
  Bytes simulate(Words pair, Slots outputs) {
    const Ciphertext zero = view(pair.data(), bfv_.ring.get(), kLevel);
    Generator randomness(bfv_.seed().data());
    encrypt_body(zero[0], zero[1], bfv_.secret->value.rows(), bfv_.ring->value.primes_at(kLevel),
                 {}, randomness);
    bfv_encode(outputs.data(), space_.get());
    return reply(bfv_.blank(kLevel), Slots(outputs.size()), outputs, pair, kLevel);
  }

  Scheme& bfv_;
  double t_;
  Owned<bfv::PlainSpace> space_;
  KeptBits bits_;
};

// With several plain moduli, the batch is lifted to the integers and masked.
inline void check_ole(Scheme& bfv, double t, const std::vector<double>& plain_moduli, bool slots) {
  const auto sample = [&](size_t count) {
    OleLane::Values values(bfv.n);
    ole_sample_values(values.data(), count, t, bfv.seed().data());
    return values;
  };
  const OleLane::Values x = sample(slots ? bfv.n : 1);
  const OleLane::Values alpha = sample(bfv.n);
  const OleLane::Values beta = sample(bfv.n);
  Slots mask;
  if (plain_moduli.size() > 1) {
    const unsigned bits = Residues(static_cast<int64_t>(t)).bits() + 64;
    mask.resize((bits / kLimbBits + 1) * bfv.n);
    ole_sample_mask(mask.data(), bfv.n, bits, bfv.seed().data());
  }

  Words rows;
  Words radices;
  for (const double plain_modulus : plain_moduli) {
    OleLane lane(bfv, t, plain_modulus, slots);
    const Slots outputs = lane.evaluate(x, lane.encode(alpha), lane.encode(beta, mask));
    rows.insert(rows.end(), outputs.begin(), outputs.end());
    radices.resize(rows.size() / bfv.n, static_cast<uint32_t>(std::min(plain_modulus, 0x1p30)));
  }
  ole_mixed_radix(rows.data(), bfv.n, radices.data(), plain_moduli.size());
  OleLane::Values outputs(bfv.n);
  ole_join(outputs.data(), rows.data(), bfv.n, radices.data(), radices.size(), t);

  const auto wide = [](double value) { return __int128{static_cast<int64_t>(value)}; };
  for (size_t i = 0; i < bfv.n; ++i) {
    check(wide(outputs[i]) == (wide(alpha[i]) * wide(x[slots ? i : 0]) + wide(beta[i])) % wide(t),
          "OLE output");
  }
}

inline void check_oles(Scheme& bfv) {
  for (const double t : {2.0, 251.0, 0x1p30 - 1, 0x1p30, 0x1p40}) check_ole(bfv, t, {t}, false);
  for (const double t : {65537.0, 0x3p36 + 1}) check_ole(bfv, t, {t}, true);
  // The lanes' primes come after the ring's.
  const Words primes = find_primes(bfv.top + 5, bfv.n);
  for (const double t : {256.0, 0x1p40}) check_ole(bfv, t, {primes.end() - 5, primes.end()}, true);
}

}  // namespace cipherloom::native

#pragma once

#include <algorithm>
#include <array>
#include <vector>

#include "scheme.h"

namespace cipherloom::native {

// Three parties, any two of whom can decrypt. Their polynomials are summed from packed bytes.
class Committee {
 public:
  static constexpr size_t kParties = 3;

  explicit Committee(Scheme& bfv) : bfv_(bfv), ring_(bfv.ring.get()) {
    for (size_t party = 0; party < kParties; ++party) {
      secrets_[party] = own<SecretKey>(secret_key_create(ring_, bfv.seed().data()));
      ephemerals_[party] = own<SecretKey>(secret_key_create(ring_, bfv.seed().data()));
    }
  }

  Words public_key() {
    const Bytes mask_seed = bfv_.seed();
    Words pair = bfv_.blank(bfv_.top);
    const Words body = sum(bfv_.top, 1, [&](uint32_t* out, size_t party) {
      public_key_generate(pair.data(), ring_, secrets_[party].get(), mask_seed.data(),
                          bfv_.seed().data());
      std::copy_n(pair.data(), pair.size() / 2, out);
    });
    std::ranges::copy(body, pair.begin());
    return pair;
  }

  Owned<SwitchingKey> relinearization_key() {
    const size_t level = ring_->value.all_primes().size();
    const size_t digits = ring_->value.digit_count(bfv_.top);
    const Bytes mask_seed = bfv_.seed();
    Words sums = sum(level, 2 * digits, [&](uint32_t* out, size_t party) {
      relinearization_start(out, ring_, secrets_[party].get(), ephemerals_[party].get(),
                            mask_seed.data(), bfv_.seed().data());
    });
    const Words bodies = sum(level, digits, [&](uint32_t* out, size_t party) {
      relinearization_finish(out, ring_, secrets_[party].get(), ephemerals_[party].get(),
                             sums.data(), bfv_.seed().data());
    });
    // A key's bytes hold the masks, which are the sums of h1, and then the bodies.
    sums.erase(sums.begin(), sums.begin() + std::ssize(bodies));
    sums.insert(sums.end(), bodies.begin(), bodies.end());
    return own<SwitchingKey>(
        switching_key_create(ring_, kRelinearization, pack(sums, level).data(), false));
  }

  // Parties 0 and 2 decrypt with their Shamir shares, under a pad.
  Slots decrypt(Words x) {
    constexpr std::array<uint32_t, 2> kMembers{0, 2};
    const size_t words = bfv_.top * bfv_.n;
    Words keys(kParties * words);
    Words dealt(keys.size());
    for (const auto& secret : secrets_) {
      threshold_deal(dealt.data(), ring_, secret.get(), 2, kParties, bfv_.seed().data());
      for (size_t at = 0; at < keys.size(); at += words) {
        polynomial_add_secret(&keys[at], ring_, bfv_.top, &dealt[at]);
      }
    }
    const Bytes pad_seed = bfv_.seed();
    Words share(words);
    for (const uint32_t party : kMembers) {
      threshold_share(share.data(), ring_, bfv_.top, x.data(), &keys[party * words], party,
                      kMembers.data(), kMembers.size(), 60, bfv_.seed().data());
      threshold_pad(share.data(), ring_, bfv_.top, pad_seed.data(), party == 0);
      add(x, share, bfv_.top);
    }
    // With c1 at zero, any key decrypts the phase.
    std::fill(x.begin() + std::ssize(share), x.end(), 0);
    return bfv_.decrypt(x.data(), bfv_.top);
  }

 private:
  [[nodiscard]] Bytes pack(const Words& x, size_t level) const {
    const size_t count = x.size() / (level * bfv_.n);
    Bytes bytes(count * packed_bytes(ring_->value.primes_at(level)));
    polynomials_pack(bytes.data(), ring_, level, count, x.data());
    return bytes;
  }

  void add(Words& sums, const Words& terms, size_t level) const {
    check(polynomials_add_packed(sums.data(), ring_, level, terms.size() / (level * bfv_.n),
                                 pack(terms, level).data()),
          "packed polynomials");
  }

  template <typename Contribute>
  Words sum(size_t level, size_t count, Contribute contribute) {
    Words sums(count * level * bfv_.n);
    Words terms(sums.size());
    for (size_t party = 0; party < kParties; ++party) {
      contribute(terms.data(), party);
      add(sums, terms, level);
    }
    return sums;
  }

  Scheme& bfv_;
  RingHandle ring_;
  std::array<Owned<SecretKey>, kParties> secrets_;
  std::array<Owned<SecretKey>, kParties> ephemerals_;
};

inline void check_joint_keys(Scheme& bfv) {
  const RingHandle ring = bfv.ring.get();
  Committee committee(bfv);
  const Words public_key = committee.public_key();
  const Slots values = bfv.random_slots();
  Words x = bfv.blank(bfv.top);
  rlwe_encrypt_public(x.data(), ring, bfv.top, public_key.data(), nullptr, 0, bfv.seed().data());
  bfv_add_plain(x.data(), ring, bfv.top, bfv.space.get(), bfv.encode(values).data());
  Words square = bfv.blank(bfv.top);
  bfv_multiply(square.data(), ring, bfv.top, bfv.space.get(), bfv.auxiliary.get(), x.data(),
               x.data(), committee.relinearization_key().get());
  check(committee.decrypt(square) ==
            bfv.slots([&](size_t i) { return int64_t{values[i]} * values[i]; }),
        "joint square");

  // Under a key of zeros, c0 is the integers plus one error.
  rlwe_encrypt_public(x.data(), ring, bfv.top, bfv.blank(bfv.top).data(), values.data(), 1,
                      bfv.seed().data());
  polynomial_coefficients(x.data(), ring, bfv.top);
  for (size_t i = 0; i < bfv.top * bfv.n; ++i) {
    check(std::abs(static_cast<int32_t>(x[i]) - values[i % bfv.n]) <= 21, "encrypted integers");
  }

  const Bytes ones(packed_bytes(ring->value.primes_at(1)), 0xFF);
  check(!polynomials_add_packed(square.data(), ring, 1, 1, ones.data()), "bad packed residues");
}

inline void check_shares_of_zero() {
  constexpr std::array<int32_t, 6> kGroups{2, -1, 0, 2, 2, -1};
  Words shares(kGroups.size());
  shares_of_zero(shares.data(), kGroups.data(), shares.size(), kPlainModulus,
                 Bytes(kSeedBytes).data());
  check(shares[2] == 0 && shares[0] != 0 && wrap(shares[0] + shares[3] + shares[4]) == 0,
        "shares of zero");
}

}  // namespace cipherloom::native

#pragma once

#include <array>
#include <vector>

#include "../native/two_party.h"
#include "secrets.h"

namespace cipherloom::native {

using Shares = std::vector<int64_t>;

inline Shares secret_shares(size_t count, double modulus) {
  Shares shares(count);
  shares_sample(shares.data(), count, modulus, secret_seed().data());
  return shares;
}

inline void watch_shares(double modulus) {
  constexpr size_t kCount = 40;
  Shares x = secret_shares(kCount, modulus);
  Shares y(kCount);
  shares_from_doubles(y.data(), kCount, secret(std::vector<double>(kCount, 1)).data());
  shares_affine(x.data(), kCount, -3, 1, modulus);
  shares_add(x.data(), kCount, y.data(), modulus);
  shares_gather(y.data(), 2, x.data(), Slots{3, -1}.data());
  shares_mix(y.data(), 1, x.data(), Words{0, 2}.data(), Words{4, 9}.data(), Slots{-7, 5}.data(),
             modulus);
  Slots limbs(2 * kCount);
  shares_to_limbs(limbs.data(), kCount, y.data());
  shares_square(reinterpret_cast<uint64_t*>(y.data()), kCount, 0x1p20);
  shares_field(y.data(), kCount, 2, 9, true);
  shares_at_least(y.data(), kCount, 3);
  expect_secret(y, "arithmetic on shares");
}

inline void watch_transfers(double modulus) {
  constexpr size_t kCount = 70;
  constexpr size_t kWords = 3;
  std::vector<ot::Keys> keys = secret(transfer_keys());
  declassify(&keys[0].salt, sizeof keys[0].salt);  // Both parties know it.
  declassify(&keys[1].salt, sizeof keys[1].salt);
  Slots slots(ot::kBaseSlots);
  ot_select_base(slots.data(), keys.data());
  expect_secret(slots, "base choices");
  ot_take_base(keys.data(), slots.data());

  const Shares bits = secret_shares(kCount, 2);
  Shares sums = secret_shares(kCount, modulus);
  Words corrections(ot::kChunkCorrectionWords);
  Bytes offers(kCount * ot::offer_bytes(Residues(static_cast<int64_t>(modulus))));
  ot_choose_factors(corrections.data(), sums.data(), kCount, &keys[1], 0, bits.data(), modulus);
  publish(corrections, "corrections");
  ot_offer_factors(offers.data(), sums.data(), kCount, keys.data(), 0, corrections.data(),
                   secret_shares(kCount, modulus).data(), modulus);
  publish(offers, "offers");
  ot_take_offers(sums.data(), kCount, offers.data(), bits.data(), modulus);
  expect_secret(sums, "products");

  Words factors(ot::kChunkWords);
  Words pads(ot::kChunkWords);
  ot_receive_bits(corrections.data(), factors.data(), pads.data(), &keys[1], 1, 1,
                  secret_seed().data());
  ot_send_bits(corrections.data(), factors.data(), pads.data(), keys.data(), 1, 1);
  const boolean::Gate gate{4, 2, 3};
  for (const bool is_server : {false, true}) {
    Words wires(5 * kWords);
    Words opened(2 * kWords);
    wires_split(&wires[2 * kWords], kWords, sums.data(), kCount, 2);
    wires_xor(wires.data(), kWords, &gate, 1);
    wires_open(wires.data(), kWords, &gate, 1, factors.data(), pads.data(), is_server,
               opened.data());
    wires_finish(wires.data(), kWords, &gate, 1, factors.data(), pads.data(), is_server,
                 opened.data(), opened.data());
    Shares flags(kCount);
    wires_join(flags.data(), kCount, wires.data(), kWords, &gate.out, 1);
    Words parities(4);
    flags_add_parities(parities.data(), flags.data(), kCount, secret_seed().data());
    expect_secret(flags, "AND gate");
  }
}

}  // namespace cipherloom::native

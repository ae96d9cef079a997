#pragma once

#include <vector>

#include "../native/two_party.h"
#include "input.h"

namespace cipherloom::native {

// The other party's base slots, corrections, offers and opened gates. Only lengths are checked.
inline void load_transfers(Input& input) {
  static const std::vector<ot::Keys> honest = transfer_keys();
  std::vector<ot::Keys> keys = honest;
  if (input.flag()) {
    Slots slots = input.damage(Slots(ot::kBaseSlots));
    for (int32_t& slot : slots) slot = wrap(slot);  // They come from a decryption.
    ot_take_base(keys.data(), slots.data());
  }
  // A gate takes two transfers.
  const size_t count = input.between(1, ot::kChunkTransfers / 2);
  Words corrections(ot::kChunkCorrectionWords);
  if (input.flag()) {
    const auto modulus = input.between<double>(2, uint64_t{1} << input.between(1, 50));
    const std::vector<int64_t> bits(count, 1);
    std::vector<int64_t> sums(count);
    Bytes offers(count * ot::offer_bytes(Residues(static_cast<int64_t>(modulus))));
    ot_choose_factors(corrections.data(), sums.data(), count, &keys[1], 0, bits.data(), modulus);
    ot_offer_factors(offers.data(), sums.data(), count, keys.data(), 0,
                     input.damage(corrections).data(), bits.data(), modulus);
    ot_take_offers(sums.data(), count, input.damage(offers).data(), bits.data(), modulus);
    for (const int64_t sum : sums)
      check(0 <= sum && static_cast<double>(sum) < modulus, "a share's range");
    return;
  }
  const size_t words = (count + 31) / 32;
  const boolean::Gate gate{4, 2, 3};
  const bool is_server = input.flag();
  Words factors(ot::kChunkWords);
  Words pads(ot::kChunkWords);
  Words wires(5 * words);
  Words opened(2 * words);
  ot_send_bits(input.damage(corrections).data(), factors.data(), pads.data(), keys.data(), 0, 1);
  wires_open(wires.data(), words, &gate, 1, factors.data(), pads.data(), is_server, opened.data());
  wires_finish(wires.data(), words, &gate, 1, factors.data(), pads.data(), is_server, opened.data(),
               input.damage(opened).data());
  std::vector<int64_t> values(count);
  wires_join(values.data(), count, wires.data(), words, &gate.out, 1);
}

}  // namespace cipherloom::native

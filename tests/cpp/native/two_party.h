#pragma once

#include <array>
#include <vector>

#include "scheme.h"

namespace cipherloom::native {

// The keys that base transfers would leave: the sender's, and the receiver's.
inline std::vector<ot::Keys> transfer_keys() {
  std::vector<ot::Keys> keys(2);
  for (size_t i = 0; i < ot::kAllSeedBytes; ++i) keys[1].seeds[i] = static_cast<uint8_t>(i * i / 7);
  keys[0].delta = {0x01234567, 0x89abcdef, 0xffff0000, 0x5a5a5a5a};
  std::vector<int32_t> slots(ot::kBaseSlots);
  ot_select_base(slots.data(), keys.data());
  for (size_t i = 0; i < slots.size(); ++i)
    slots[i] *= keys[1].seeds[2 * i] + 256 * keys[1].seeds[2 * i + 1];
  ot_take_base(keys.data(), slots.data());
  return keys;
}

inline void check_transfer_products(size_t count, double modulus) {
  const std::vector<ot::Keys> keys = transfer_keys();
  const std::array<uint8_t, kSeedBytes> seed{};
  std::vector<int64_t> factors(count);
  shares_sample(factors.data(), count, modulus, seed.data());
  std::vector<int64_t> bits = factors;
  shares_field(bits.data(), count, 0, 1, false);
  std::vector<int64_t> client(count);
  std::vector<int64_t> server(count);
  Words corrections((count + ot::kChunkTransfers - 1) / ot::kChunkTransfers *
                    ot::kChunkCorrectionWords);
  Bytes offers(count * ot::offer_bytes(Residues(static_cast<int64_t>(modulus))));
  ot_choose_factors(corrections.data(), server.data(), count, &keys[1], 5, bits.data(), modulus);
  ot_offer_factors(offers.data(), client.data(), count, keys.data(), 5, corrections.data(),
                   factors.data(), modulus);
  ot_take_offers(server.data(), count, offers.data(), bits.data(), modulus);
  shares_add(client.data(), count, server.data(), modulus);
  for (size_t i = 0; i < count; ++i)
    check(client[i] == bits[i] * factors[i], "a transfer's product");
}

// One AND of wires 2 and 3 into wire 4, on values that each party holds whole.
inline void check_and_gate(size_t count) {
  const std::vector<ot::Keys> keys = transfer_keys();
  const std::array<uint8_t, kSeedBytes> seed{};
  const size_t words = (count + 31) / 32;
  const boolean::Gate gate{4, 2, 3};
  struct Side {
    Words factors, pads, wires, opened;
    std::vector<int64_t> values;
  };
  std::vector<Side> sides(2, {Words(ot::kChunkWords), Words(ot::kChunkWords), Words(5 * words),
                              Words(2 * words), std::vector<int64_t>(count)});
  Words corrections(ot::kChunkCorrectionWords);
  ot_receive_bits(corrections.data(), sides[1].factors.data(), sides[1].pads.data(), &keys[1], 0, 1,
                  seed.data());
  ot_send_bits(corrections.data(), sides[0].factors.data(), sides[0].pads.data(), keys.data(), 0,
               1);
  for (size_t k = 0; k < 2; ++k) {
    auto& [factors, pads, wires, opened, values] = sides[k];
    for (size_t i = 0; i < count; ++i) values[i] = static_cast<int64_t>(i >> k);
    wires_split(&wires[(2 + k) * words], words, values.data(), count, 1);
    wires_open(wires.data(), words, &gate, 1, factors.data(), pads.data(), k == 1, opened.data());
  }
  for (size_t k = 0; k < 2; ++k) {
    auto& [factors, pads, wires, opened, values] = sides[k];
    wires_finish(wires.data(), words, &gate, 1, factors.data(), pads.data(), k == 1, opened.data(),
                 sides[1 - k].opened.data());
    wires_join(values.data(), count, wires.data(), words, &gate.out, 1);
    std::array<uint32_t, 4> parities{};
    flags_add_parities(parities.data(), values.data(), count, seed.data());
  }
  for (size_t i = 0; i < count; ++i)
    check((sides[0].values[i] ^ sides[1].values[i]) == (i % 4 == 3 ? 1 : 0), "an AND gate");
}

inline void check_two_parties() {
  for (const double modulus : {2.0, 257.0, 0x1p50 - 27, 0x1p50})
    check_transfer_products(2049, modulus);
  for (const size_t count : {1U, 33U, 1024U}) check_and_gate(count);
}

}  // namespace cipherloom::native

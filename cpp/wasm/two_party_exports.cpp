#include <algorithm>

#include "multiparty/boolean_shares.h"
#include "multiparty/ot_extension.h"
#include "multiparty/ot_products.h"
#include "rlwe/flooding.h"
#include "wasm/boundary.h"

namespace cipherloom {
namespace {

Residues ring_of(double modulus) { return Residues(static_cast<int64_t>(modulus)); }

boolean::Party party_of(bool is_server) {
  return is_server ? boolean::Party::kServer : boolean::Party::kClient;
}

}  // namespace

CIPHERLOOM_EXPORT(ciphertext_flood)
void ciphertext_flood(uint32_t* out, RingHandle ring, const uint32_t* x, const uint32_t* public_key,
                      unsigned bits, const uint8_t* seed) {
  const size_t level = ring->value.top_level();
  Generator randomness(seed);
  flood(view(out, ring, level), ring->value, view(x, ring, level), view(public_key, ring, level),
        bits, randomness);
}

CIPHERLOOM_EXPORT(ot_select_base)
void ot_select_base(int32_t* slots, const ot::Keys* sender) {
  ot::select_base_slots(slots, *sender);
}

CIPHERLOOM_EXPORT(ot_take_base)
void ot_take_base(ot::Keys* sender, const int32_t* slots) { ot::take_base_slots(*sender, slots); }

// It draws the choices too.
CIPHERLOOM_EXPORT(ot_receive_bits)
void ot_receive_bits(uint32_t* corrections, uint32_t* choices, uint32_t* pads, const ot::Keys* keys,
                     uint32_t first_chunk, size_t chunks, const uint8_t* seed) {
  Generator randomness(seed);
  for (size_t k = 0; k < chunks; ++k)
    std::ranges::copy(randomness.next(), choices + k * ot::kChunkWords);
  ot::receive_bits(corrections, pads, *keys, {first_chunk, chunks}, choices);
}

CIPHERLOOM_EXPORT(ot_send_bits)
void ot_send_bits(const uint32_t* corrections, uint32_t* differences, uint32_t* pads,
                  const ot::Keys* keys, uint32_t first_chunk, size_t chunks) {
  ot::send_bits(pads, differences, *keys, {first_chunk, chunks}, corrections);
}

CIPHERLOOM_EXPORT(ot_choose_factors)
void ot_choose_factors(uint32_t* corrections, int64_t* sums, size_t count, const ot::Keys* keys,
                       uint32_t first_chunk, const int64_t* bits, double modulus) {
  ot::choose_factors(corrections, {sums, count}, *keys, first_chunk, bits, ring_of(modulus));
}

CIPHERLOOM_EXPORT(ot_offer_factors)
void ot_offer_factors(uint8_t* offers, int64_t* sums, size_t count, const ot::Keys* keys,
                      uint32_t first_chunk, const uint32_t* corrections, const int64_t* factors,
                      double modulus) {
  ot::offer_factors(offers, {sums, count}, *keys, first_chunk, corrections, factors,
                    ring_of(modulus));
}

CIPHERLOOM_EXPORT(ot_take_offers)
void ot_take_offers(int64_t* sums, size_t count, const uint8_t* offers, const int64_t* bits,
                    double modulus) {
  ot::take_offers({sums, count}, offers, bits, ring_of(modulus));
}

// In the next five, every row has `words` words.
CIPHERLOOM_EXPORT(wires_split)
void wires_split(uint32_t* rows, size_t words, const int64_t* values, size_t count, unsigned bits) {
  boolean::split_into_rows({rows, words}, {values, count}, bits);
}

CIPHERLOOM_EXPORT(wires_join)
void wires_join(int64_t* out, size_t count, const uint32_t* wires, size_t words,
                const uint32_t* bit_wires, size_t bits) {
  boolean::join_rows({out, count}, {wires, words}, {bit_wires, bits});
}

CIPHERLOOM_EXPORT(wires_xor)
void wires_xor(uint32_t* wires, size_t words, const boolean::Gate* gates, size_t count) {
  boolean::run_xor_gates({wires, words}, {gates, count});
}

CIPHERLOOM_EXPORT(wires_open)
void wires_open(const uint32_t* wires, size_t words, const boolean::Gate* gates, size_t count,
                const uint32_t* factors, const uint32_t* pads, bool is_server, uint32_t* opened) {
  boolean::open_and_gates({opened, words}, {wires, words}, {gates, count},
                          {{factors, words}, {pads, words}}, party_of(is_server));
}

CIPHERLOOM_EXPORT(wires_finish)
void wires_finish(uint32_t* wires, size_t words, const boolean::Gate* gates, size_t count,
                  const uint32_t* factors, const uint32_t* pads, bool is_server,
                  const uint32_t* own, const uint32_t* theirs) {
  boolean::finish_and_gates({wires, words}, {gates, count}, {{factors, words}, {pads, words}},
                            party_of(is_server), {own, words}, {theirs, words});
}

CIPHERLOOM_EXPORT(flags_add_parities)
void flags_add_parities(uint32_t* sum, const int64_t* flags, size_t count, const uint8_t* seed) {
  Generator masks(seed);
  boolean::add_parities(sum, {flags, count}, masks);
}

}  // namespace cipherloom

#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "math/residues.h"
#include "random/generator.h"

// Oblivious transfers from a few seeds, after Roy, "SoftSpokenOT", for parties that follow the
// protocol. The receiver has 16 seeds in each of 32 groups. The sender lacks one of each group, and
// the places of those are the 128 bits of its secret delta. A transfer then costs 32 bits.
namespace cipherloom::ot {

constexpr size_t kGroups = 32;
constexpr size_t kSeedsPerGroup = 16;
constexpr size_t kAllSeedBytes = kGroups * kSeedsPerGroup * kSeedBytes;

// Transfers come in chunks. Transfer i of a row of bits is bit i % 32 of word i / 32.
constexpr size_t kChunkWords = Generator::kBatchWords;
constexpr size_t kChunkTransfers = 32 * kChunkWords;
constexpr size_t kChunkCorrectionWords = kGroups * kChunkWords;

struct Keys {
  // The sender's place y holds the receiver's seed y ^ delta, so its place 0 is never needed.
  std::array<uint8_t, kAllSeedBytes> seeds;
  std::array<uint32_t, 4> delta;  // Only the sender has it.
  std::array<uint32_t, 4> salt;   // Public, and fresh for these seeds.
};

// Each chunk's number must be used once.
struct Chunks {
  uint32_t first;
  size_t count;
};

// Of each transfer's two random pads, the receiver gets the one that its choice names.
void receive_bits(uint32_t* corrections, uint32_t* pads, const Keys& keys, Chunks chunks,
                  const uint32_t* choices);
void send_bits(uint32_t* zero_pads, uint32_t* pad_differences, const Keys& keys, Chunks chunks,
               const uint32_t* corrections);

// The same with pads that are uniform residues.
void receive_residues(uint32_t* corrections, int64_t* pads, const Keys& keys, Chunks chunks,
                      const uint32_t* choices, const Residues& ring);
void send_residues(int64_t* zero_pads, int64_t* one_pads, const Keys& keys, Chunks chunks,
                   const uint32_t* corrections, const Residues& ring);

// The base transfers are one product of BFV slots: 16 bits of a seed in each, times 0 or 1.
constexpr size_t kBaseSlots = kAllSeedBytes / 2;
constexpr int32_t kBaseModulus = 65537;

void select_base_slots(int32_t* slots, const Keys& sender);
void take_base_slots(Keys& sender, const int32_t* centred_slots);

}  // namespace cipherloom::ot

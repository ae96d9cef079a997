#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// Constant-time kernels for sums of residues times 16-bit weights. A residue is cut into a low and
// a high half, and the halves of two rows share a word, so that one instruction takes eight
// products. n is a multiple of kHalvesBlock.
namespace cipherloom {

constexpr size_t kHalvesBlock = 8;

// For each block of positions, and then for each of `pairs` pairs of rows: a block of words with
// the low halves, and one with the high halves.
template <typename Word>
struct PackedHalves {
  Word* words;
  size_t pairs;
};

// Fills in one pair, from residues below 2^(2 * half_bits). half_bits is at most 15.
void pack_halves(PackedHalves<uint32_t> out, size_t pair, std::array<const uint32_t*, 2> rows,
                 unsigned half_bits, size_t n);

// Two weighted sums of the rows. out[2k] is that of the low halves and out[2k + 1] that of the high
// ones, modulo 2^32, with the weights of pair j in weights[2j + k].
void sum_halves(std::array<uint32_t*, 4> out, PackedHalves<const uint32_t> halves,
                const uint32_t* weights, size_t n);

}  // namespace cipherloom

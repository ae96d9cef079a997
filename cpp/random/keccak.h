#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

// The permutation Keccak-f[1600] of FIPS 202. Lane (x, y) has index x + 5y.
namespace cipherloom {

constexpr size_t kKeccakLanes = 25;
using KeccakState = std::array<uint64_t, kKeccakLanes>;

// Two states side by side: lane i of state s is lanes[i][s].
struct alignas(16) KeccakPair {
  std::array<std::array<uint64_t, 2>, kKeccakLanes> lanes{};
};

void keccak_permute(KeccakState& state);

// For public states only: its scratch space isn't wiped.
void keccak_permute_pair(KeccakPair& pair);

}  // namespace cipherloom

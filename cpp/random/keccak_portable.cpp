#include "random/keccak.h"

namespace cipherloom {

void keccak_permute_pair(KeccakPair& pair) {
  for (size_t side = 0; side < 2; ++side) {
    KeccakState state;
    for (size_t i = 0; i < kKeccakLanes; ++i) state[i] = pair.lanes[i][side];
    keccak_permute(state);
    for (size_t i = 0; i < kKeccakLanes; ++i) pair.lanes[i][side] = state[i];
  }
}

}  // namespace cipherloom

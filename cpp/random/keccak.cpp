#include "random/keccak.h"

#include "math/buffer.h"
#include "random/keccak_rounds.h"

namespace cipherloom {

void keccak_permute(KeccakState& state) {
  KeccakState scratch;
  keccak::permute(state.data(), scratch.data());
  wipe(scratch.data(), sizeof scratch);
}

}  // namespace cipherloom

#include "random/keccak.h"
#include "random/keccak_rounds.h"

namespace cipherloom {

void keccak_permute_pair(KeccakPair& pair) {
  using TwoLanes = uint64_t __attribute__((vector_size(16)));
  std::array<TwoLanes, kKeccakLanes> scratch;
  // The empty statement tells the optimizer that the two views of the state are the same memory.
  asm volatile("" : : "r"(&pair) : "memory");
  keccak::permute(reinterpret_cast<TwoLanes*>(&pair), scratch.data());
}

}  // namespace cipherloom

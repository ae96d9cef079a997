#include "random/generator.h"

#include <cstring>

#include "math/buffer.h"

namespace cipherloom {

Generator::Generator(const uint8_t* seed, uint64_t stream) {
  std::memcpy(state_.data(), "expand 32-byte k", 16);
  std::memcpy(&state_[4], seed, kSeedBytes);
  std::memcpy(&state_[kCounter + 2], &stream, sizeof stream);
}

Generator::~Generator() {
  wipe(state_.data(), sizeof state_);
  wipe(batch_.data(), sizeof batch_);
}

const Generator::Batch& Generator::next() {
  compute_batch();
  state_[kCounter] += 4;
  if (state_[kCounter] == 0) ++state_[kCounter + 1];
  return batch_;
}

}  // namespace cipherloom

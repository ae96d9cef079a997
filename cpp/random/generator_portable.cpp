#include <bit>

#include "math/buffer.h"
#include "random/chacha_rounds.h"
#include "random/generator.h"

namespace cipherloom {

void Generator::compute_batch() {
  for (size_t block = 0; block < 4; ++block) {
    std::array<uint32_t, 16> x = state_;
    x[kCounter] += static_cast<uint32_t>(block);
    chacha_rounds(x, [](uint32_t& a, uint32_t& b, uint32_t& c, uint32_t& d) {
      d = std::rotl(d ^ (a += b), 16);
      b = std::rotl(b ^ (c += d), 12);
      d = std::rotl(d ^ (a += b), 8);
      b = std::rotl(b ^ (c += d), 7);
    });
    x[kCounter] += static_cast<uint32_t>(block);
    for (size_t i = 0; i < 16; ++i) batch_[16 * block + i] = x[i] + state_[i];
    wipe(x.data(), sizeof x);
  }
}

}  // namespace cipherloom

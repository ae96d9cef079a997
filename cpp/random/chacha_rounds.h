#pragma once

#include <array>

namespace cipherloom {

// ChaCha's twenty rounds over any kind of word, given its quarter round.
template <typename Word, typename QuarterRound>
[[gnu::always_inline]] inline void chacha_rounds(std::array<Word, 16>& x, QuarterRound mix) {
  for (int round = 0; round < 20; round += 2) {
    mix(x[0], x[4], x[8], x[12]);
    mix(x[1], x[5], x[9], x[13]);
    mix(x[2], x[6], x[10], x[14]);
    mix(x[3], x[7], x[11], x[15]);
    mix(x[0], x[5], x[10], x[15]);
    mix(x[1], x[6], x[11], x[12]);
    mix(x[2], x[7], x[8], x[13]);
    mix(x[3], x[4], x[9], x[14]);
  }
}

}  // namespace cipherloom

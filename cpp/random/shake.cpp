#include "random/shake.h"

#include <algorithm>
#include <cstring>

#include "math/buffer.h"

namespace cipherloom {
namespace {

// SHAKE's domain bits with the first bit of the padding, and the last bit of the padding.
constexpr uint8_t kPaddingStart = 0x1f;
constexpr uint8_t kPaddingEnd = 0x80;

}  // namespace

Shake::Shake(ShakeRate rate, std::initializer_list<Bytes> parts)
    : rate_(static_cast<size_t>(rate)) {
  for (Bytes part : parts) {
    while (!part.empty()) {
      const size_t count = std::min(part.size(), rate_ - position_);
      uint8_t* block = state_bytes() + position_;
      for (size_t i = 0; i < count; ++i) block[i] ^= part[i];
      part = part.subspan(count);
      position_ += count;
      if (position_ < rate_) break;
      keccak_permute(state_);
      position_ = 0;
    }
  }
  state_bytes()[position_] ^= kPaddingStart;
  state_bytes()[rate_ - 1] ^= kPaddingEnd;
  position_ = rate_;
}

Shake::~Shake() { wipe(state_.data(), sizeof state_); }

void Shake::read(void* out, size_t length) {
  for (size_t done = 0; done < length;) {
    if (position_ == rate_) {
      keccak_permute(state_);
      position_ = 0;
    }
    const size_t count = std::min(length - done, rate_ - position_);
    std::memcpy(static_cast<uint8_t*>(out) + done, state_bytes() + position_, count);
    position_ += count;
    done += count;
  }
}

void shake128_pair(void* first_out, void* second_out, size_t length, Bytes first, Bytes second) {
  constexpr auto kRate = static_cast<size_t>(ShakeRate::k128);
  KeccakPair pair;
  const auto absorb = [&pair](size_t position, uint64_t first_byte, uint64_t second_byte) {
    pair.lanes[position / 8][0] ^= first_byte << (position % 8 * 8);
    pair.lanes[position / 8][1] ^= second_byte << (position % 8 * 8);
  };
  for (size_t i = 0; i < first.size(); ++i) absorb(i, first[i], second[i]);
  absorb(first.size(), kPaddingStart, kPaddingStart);
  absorb(kRate - 1, kPaddingEnd, kPaddingEnd);
  for (size_t done = 0; done < length; done += kRate) {
    keccak_permute_pair(pair);
    const size_t lanes = std::min(kRate, length - done) / 8;
    for (size_t i = 0; i < lanes; ++i) {
      std::memcpy(static_cast<uint8_t*>(first_out) + done + 8 * i, &pair.lanes[i][0], 8);
      std::memcpy(static_cast<uint8_t*>(second_out) + done + 8 * i, &pair.lanes[i][1], 8);
    }
  }
}

}  // namespace cipherloom

#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <span>
#include <vector>

#include "../native/scheme.h"

namespace cipherloom::native {

// The fuzzer's bytes, read as choices and as damage to valid messages. Past the end they are zeros,
// which damage nothing, so the empty input is a valid seed for every loader.
class Input {
 public:
  explicit Input(std::span<const uint8_t> bytes) : rest_(bytes) {}

  [[nodiscard]] bool is_spent() const { return rest_.empty(); }

  uint8_t byte() {
    if (rest_.empty()) return 0;
    const uint8_t first = rest_[0];
    rest_ = rest_.subspan(1);
    return first;
  }

  bool flag() { return (byte() & 1) != 0; }

  uint64_t word(size_t bytes) {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; ++i) value |= uint64_t{byte()} << (8 * i);
    return value;
  }

  // Both ends are included.
  template <typename Integer = size_t>
  Integer between(uint64_t least, uint64_t most) {
    size_t bytes = 1;
    while (bytes < 8 && (most - least) >> (8 * bytes) != 0) ++bytes;
    return static_cast<Integer>(least + word(bytes) % (most - least + 1));
  }

  template <typename List>
  auto& pick(List& list) {
    return list[between(0, list.size() - 1)];
  }

  // Overwrites up to three stretches, each with a repeated pattern of up to 255 bytes.
  template <typename Word>
  std::vector<Word> damage(std::vector<Word> message) {
    auto* bytes = reinterpret_cast<uint8_t*>(message.data());
    const size_t size = message.size() * sizeof(Word);
    for (size_t stretches = between(0, 3); stretches > 0; --stretches) {
      const size_t start = flag() ? 0 : between(0, size - 1);
      const size_t length = flag() ? size - start : between(1, size - start);
      Bytes pattern(between(1, 255));
      for (uint8_t& each : pattern) each = byte();
      for (size_t i = 0; i < length; ++i) bytes[start + i] = pattern[i % pattern.size()];
    }
    return message;
  }

 private:
  std::span<const uint8_t> rest_;
};

// A fixed seed, so that an input does the same on every run.
inline const Bytes& fixed_seed() {
  static const Bytes seed(kSeedBytes, 7);
  return seed;
}

}  // namespace cipherloom::native

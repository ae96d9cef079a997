#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace cipherloom {

// The map f(x) -> f(x^element) on transformed rows, where it only moves values. Each aligned block
// of four comes from one such block, in one of four orders. The degree is at least 4.
class Automorphism {
 public:
  // element is odd and below 2 * degree.
  Automorphism(uint32_t element, size_t degree);

  // out and row don't overlap.
  void apply(uint32_t* out, const uint32_t* row) const;

 private:
  // Where the first word of each block comes from.
  std::vector<uint32_t> sources_;
  // For a source at position r of its block: where each byte comes from within that block.
  std::array<std::array<uint8_t, 16>, 4> byte_orders_{};
};

}  // namespace cipherloom

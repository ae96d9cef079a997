#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <span>

#include "random/keccak.h"

// SHAKE128 and SHAKE256 of FIPS 202.
namespace cipherloom {

static_assert(std::endian::native == std::endian::little, "Lanes and words are read as bytes");

using Bytes = std::span<const uint8_t>;

// Each value is the bytes in a block.
enum class ShakeRate : uint8_t { k128 = 168, k256 = 136 };

// The output for one input, read in pieces. Its state is wiped at the end.
class Shake {
 public:
  // The input is the parts, joined.
  Shake(ShakeRate rate, std::initializer_list<Bytes> parts);
  ~Shake();
  Shake(const Shake&) = delete;
  Shake& operator=(const Shake&) = delete;

  void read(void* out, size_t length);

 private:
  uint8_t* state_bytes() { return reinterpret_cast<uint8_t*>(state_.data()); }

  KeccakState state_{};
  size_t rate_;
  size_t position_ = 0;
};

// SHAKE128 of two public inputs at once. They are equally long, and shorter than a block. Each
// output is `length` bytes, a multiple of 8.
void shake128_pair(void* first_out, void* second_out, size_t length, Bytes first, Bytes second);

}  // namespace cipherloom

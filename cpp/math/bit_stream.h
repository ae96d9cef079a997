#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

// Fields of up to 56 bits, least significant bit first. Time depends on their lengths alone.
namespace cipherloom {

class BitWriter {
 public:
  explicit BitWriter(uint8_t* out) : out_(out) {}

  // field < 2^bits.
  void write(uint64_t field, unsigned bits) {
    pending_ |= field << pending_bits_;
    for (pending_bits_ += bits; pending_bits_ >= 8; pending_bits_ -= 8, pending_ >>= 8) {
      out_[length_++] = static_cast<uint8_t>(pending_);
    }
  }

  // Fills the last byte with zeros, and returns the bytes written so far.
  size_t finish() {
    write(0, (8 - pending_bits_) % 8);
    return length_;
  }

 private:
  uint8_t* out_;
  size_t length_ = 0;
  uint64_t pending_ = 0;
  unsigned pending_bits_ = 0;
};

// Past the end it reads zeros, and `bytes_read` passes the length.
class BitReader {
 public:
  explicit BitReader(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  uint64_t read(unsigned bits) {
    for (; pending_bits_ < bits; pending_bits_ += 8, ++position_) {
      if (position_ < bytes_.size()) pending_ |= uint64_t{bytes_[position_]} << pending_bits_;
    }
    const uint64_t field = pending_ & ((uint64_t{1} << bits) - 1);
    pending_ >>= bits;
    pending_bits_ -= bits;
    return field;
  }

  [[nodiscard]] size_t bytes_read() const { return position_; }

 private:
  std::span<const uint8_t> bytes_;
  size_t position_ = 0;
  uint64_t pending_ = 0;
  unsigned pending_bits_ = 0;
};

}  // namespace cipherloom

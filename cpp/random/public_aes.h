#pragma once

#include <array>
#include <cstdint>

namespace cipherloom {

// AES-128 of FIPS 197, for expanding public seeds only: it indexes tables by its key and its data.
class PublicAes {
 public:
  // Four little-endian columns.
  using Block = std::array<uint32_t, 4>;

  explicit PublicAes(const uint8_t* key);

  [[nodiscard]] Block encrypt_variable_time(Block block) const;

 private:
  static constexpr unsigned kRounds = 10;

  std::array<Block, kRounds + 1> round_keys_{};
};

}  // namespace cipherloom

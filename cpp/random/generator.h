#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace cipherloom {

constexpr size_t kSeedBytes = 32;

// The ChaCha20 key stream, with a 64-bit block counter and a 64-bit stream number as the nonce.
class Generator {
 public:
  // Four blocks, which the SIMD kernel computes at once.
  static constexpr size_t kBatchWords = 64;
  using Batch = std::array<uint32_t, kBatchWords>;

  explicit Generator(const uint8_t* seed, uint64_t stream = 0);
  ~Generator();
  Generator(const Generator&) = delete;
  Generator& operator=(const Generator&) = delete;

  // Valid until the next call.
  const Batch& next();

 private:
  static constexpr size_t kCounter = 12;

  // Writes the four blocks from the state's counter on, which is a multiple of 4.
  void compute_batch();

  std::array<uint32_t, 16> state_{};
  alignas(16) Batch batch_{};
};

}  // namespace cipherloom

#include "math/words.h"
#include "schemes/kem/frodo_kernels.h"

namespace cipherloom::frodo {

void add_inner_products(uint16_t* out, const uint16_t* left, const uint16_t* right, size_t n) {
  for (size_t i = 0; i < kSide; ++i) {
    for (size_t k = 0; k < kSide; ++k) {
      uint32_t sum = out[i * kSide + k];
      for (size_t j = 0; j < n; ++j) sum += uint32_t{left[i * n + j]} * right[k * n + j];
      out[i * kSide + k] = static_cast<uint16_t>(sum);
    }
  }
}

void add_combinations(uint16_t* out, const uint16_t* weights, const uint16_t* strip, size_t n) {
  for (size_t i = 0; i < kSide; ++i) {
    for (size_t j = 0; j < n; ++j) {
      uint32_t sum = out[i * n + j];
      for (size_t k = 0; k < kSide; ++k) sum += uint32_t{weights[i * n + k]} * strip[k * n + j];
      out[i * n + j] = static_cast<uint16_t>(sum);
    }
  }
}

void sample_errors(uint16_t* words, size_t count, std::span<const uint16_t> thresholds) {
  for (size_t i = 0; i < count; ++i) {
    const uint32_t word = words[i];
    uint32_t magnitude = 0;
    for (const uint32_t threshold : thresholds)
      magnitude -= words::sign_mask(threshold - (word >> 1));
    const uint32_t negative = words::sign_mask(word << 31);
    words[i] = static_cast<uint16_t>((magnitude ^ negative) - negative);
  }
}

}  // namespace cipherloom::frodo

#include <array>

#include "math/lanes.h"
#include "schemes/kem/frodo_kernels.h"

namespace cipherloom::frodo {
namespace {

using namespace lanes;

constexpr size_t kEntries = 8;

// The total of each vector's lanes.
Vector totals(Vector a, Vector b, Vector c, Vector d) {
  transpose(a, b, c, d);
  return add(add(a, b), add(c, d));
}

}  // namespace

// Signed and unsigned products have the same low 16 bits.
void add_inner_products(uint16_t* out, const uint16_t* left, const uint16_t* right, size_t n) {
  for (size_t i = 0; i < kSide; ++i, out += kSide, left += n) {
    std::array<Vector, kSide> sums{};
    for (size_t j = 0; j < n; j += kEntries) {
      const Vector entries = load(left + j);
#pragma clang loop unroll(full)
      for (size_t k = 0; k < kSide; ++k) {
        sums[k] = add(sums[k], wasm_i32x4_dot_i16x8(entries, load(right + k * n + j)));
      }
    }
    const Vector first = totals(sums[0], sums[1], sums[2], sums[3]);
    const Vector second = totals(sums[4], sums[5], sums[6], sums[7]);
    const Vector row = wasm_i16x8_shuffle(first, second, 0, 2, 4, 6, 8, 10, 12, 14);
    store(out, wasm_i16x8_add(load(out), row));
  }
}

void add_combinations(uint16_t* out, const uint16_t* weights, const uint16_t* strip, size_t n) {
  for (size_t i = 0; i < kSide; ++i, out += n, weights += n) {
    std::array<Vector, kSide> factors{};
#pragma clang loop unroll(full)
    for (size_t k = 0; k < kSide; ++k) factors[k] = wasm_v128_load16_splat(weights + k);
    for (size_t j = 0; j < n; j += kEntries) {
      Vector sum = load(out + j);
#pragma clang loop unroll(full)
      for (size_t k = 0; k < kSide; ++k) {
        sum = wasm_i16x8_add(sum, wasm_i16x8_mul(factors[k], load(strip + k * n + j)));
      }
      store(out + j, sum);
    }
  }
}

void sample_errors(uint16_t* words, size_t count, std::span<const uint16_t> thresholds) {
  for (size_t i = 0; i < count; i += kEntries) {
    const Vector word = load(words + i);
    const Vector uniform = wasm_u16x8_shr(word, 1);
    Vector magnitude = splat(0);
    for (const uint16_t& threshold : thresholds) {
      magnitude =
          wasm_i16x8_sub(magnitude, wasm_i16x8_gt(uniform, wasm_v128_load16_splat(&threshold)));
    }
    const Vector negative = wasm_i16x8_shr(wasm_i16x8_shl(word, 15), 15);
    store(words + i, wasm_i16x8_sub(wasm_v128_xor(magnitude, negative), negative));
  }
}

}  // namespace cipherloom::frodo

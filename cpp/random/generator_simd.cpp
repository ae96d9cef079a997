#include "math/lanes.h"
#include "random/chacha_rounds.h"
#include "random/generator.h"

namespace cipherloom {
namespace {

using namespace lanes;

template <uint32_t kBits>
Vector rotate_left(Vector x) {
  if constexpr (kBits == 16) {
    return wasm_i16x8_shuffle(x, x, 1, 0, 3, 2, 5, 4, 7, 6);
  } else {
    return wasm_v128_or(wasm_i32x4_shl(x, kBits), wasm_u32x4_shr(x, 32 - kBits));
  }
}

}  // namespace

// Each lane computes one block.
void Generator::compute_batch() {
  const Vector block_numbers = wasm_i32x4_const(0, 1, 2, 3);
  std::array<Vector, 16> x{};
#pragma clang loop unroll(full)
  for (size_t i = 0; i < 16; ++i) x[i] = splat(state_[i]);
  x[kCounter] = add(x[kCounter], block_numbers);
  chacha_rounds(x, [](Vector& a, Vector& b, Vector& c, Vector& d) {
    d = rotate_left<16>(wasm_v128_xor(d, a = add(a, b)));
    b = rotate_left<12>(wasm_v128_xor(b, c = add(c, d)));
    d = rotate_left<8>(wasm_v128_xor(d, a = add(a, b)));
    b = rotate_left<7>(wasm_v128_xor(b, c = add(c, d)));
  });
  x[kCounter] = add(x[kCounter], block_numbers);
#pragma clang loop unroll(full)
  for (size_t i = 0; i < 16; i += kWidth) {
    transpose(x[i], x[i + 1], x[i + 2], x[i + 3]);
    const Vector initial = load(&state_[i]);
    for (size_t block = 0; block < 4; ++block) {
      store(&batch_[16 * block + i], add(x[i + block], initial));
    }
  }
}

}  // namespace cipherloom

#include <cstring>

#include "random/public_aes.h"
#include "random/shake.h"
#include "wasm/boundary.h"

namespace cipherloom {

// The input and the output are each handled in two pieces.
CIPHERLOOM_EXPORT(test_shake)
void test_shake(uint8_t* out, size_t length, unsigned strength, const uint8_t* input,
                size_t input_length) {
  const Bytes whole{input, input_length};
  Shake shake(strength == 128 ? ShakeRate::k128 : ShakeRate::k256,
              {whole.first(input_length / 3), whole.subspan(input_length / 3)});
  shake.read(out, length / 3);
  shake.read(out + length / 3, length - length / 3);
}

CIPHERLOOM_EXPORT(test_shake128_pair)
void test_shake128_pair(uint8_t* out, size_t length, const uint8_t* first, const uint8_t* second,
                        size_t input_length) {
  shake128_pair(out, out + length, length, {first, input_length}, {second, input_length});
}

CIPHERLOOM_EXPORT(test_aes)
void test_aes(uint8_t* out, const uint8_t* key, const uint8_t* input) {
  PublicAes::Block block{};
  std::memcpy(block.data(), input, sizeof block);
  block = PublicAes(key).encrypt_variable_time(block);
  std::memcpy(out, block.data(), sizeof block);
}

}  // namespace cipherloom

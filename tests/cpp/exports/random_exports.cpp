#include <algorithm>

#include "random/samplers.h"
#include "wasm/boundary.h"

namespace cipherloom {

// n is a multiple of the batch size.
CIPHERLOOM_EXPORT(test_key_stream)
void test_key_stream(uint32_t* out, size_t n, const uint8_t* seed, uint64_t stream) {
  Generator generator(seed, stream);
  for (size_t start = 0; start < n; start += Generator::kBatchWords) {
    std::ranges::copy(generator.next(), out + start);
  }
}

CIPHERLOOM_EXPORT(test_sample_ternary)
void test_sample_ternary(int32_t* out, size_t n, const uint8_t* seed) {
  Generator generator(seed);
  sample_ternary(out, n, generator);
}

CIPHERLOOM_EXPORT(test_sample_error)
void test_sample_error(int32_t* out, size_t n, const uint8_t* seed) {
  Generator generator(seed);
  sample_error(out, n, generator);
}

CIPHERLOOM_EXPORT(test_sample_uniform)
void test_sample_uniform(uint32_t* out, size_t n, const uint8_t* seed, uint32_t p) {
  Generator generator(seed);
  sample_uniform(out, n, Modulus(p), generator);
}

CIPHERLOOM_EXPORT(test_sample_wide)
void test_sample_wide(int32_t* out, size_t n, const uint8_t* seed, unsigned bits) {
  Generator generator(seed);
  sample_wide(out, n, bits, generator);
}

CIPHERLOOM_EXPORT(test_sample_shares_of_zero)
void test_sample_shares_of_zero(uint32_t* out, size_t n, const uint8_t* seed, uint32_t p,
                                const int32_t* groups) {
  Generator generator(seed);
  sample_shares_of_zero(out, groups, n, Modulus(p), generator);
}

}  // namespace cipherloom

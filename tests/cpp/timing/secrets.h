#pragma once

#include <algorithm>
#include <vector>

#include "../native/scheme.h"
#include "math/declassify.h"

// To memcheck, a secret is uninitialized memory. clang-tidy reads this without Valgrind's header.
namespace cipherloom::native {

template <typename Word>
std::vector<Word> secret(std::vector<Word> words) {
#ifdef CIPHERLOOM_CHECK_TIMING
  VALGRIND_MAKE_MEM_UNDEFINED(words.data(), words.size() * sizeof(Word));
#endif
  return words;
}

inline Bytes secret_seed(size_t length = kSeedBytes) {
  static uint8_t count = 0;
  return secret(Bytes(length, ++count));
}

inline size_t secret_results = 0;

// A call whose result doesn't depend on a secret was given none, and so was not checked.
template <typename Word>
void expect_secret(const std::vector<Word>& words, const char* what) {
  Bytes unknown_bits(words.size() * sizeof(Word));
#ifdef CIPHERLOOM_CHECK_TIMING
  (void)VALGRIND_GET_VBITS(words.data(), unknown_bits.data(), unknown_bits.size());
#endif
  check(std::ranges::any_of(unknown_bits, [](uint8_t bits) { return bits != 0; }), what);
  ++secret_results;
}

// For what is sent to the other party.
template <typename Word>
void publish(const std::vector<Word>& words, const char* what) {
  expect_secret(words, what);
  declassify(words.data(), words.size() * sizeof(Word));
}

}  // namespace cipherloom::native

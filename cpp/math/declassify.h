#pragma once

#include <cstddef>

#ifdef CIPHERLOOM_CHECK_TIMING
#include <valgrind/memcheck.h>
#endif

// These mark what comes from a secret but may be known, for scripts/check-timing.mjs. In every
// other build they do nothing. Each use says why it is safe.
namespace cipherloom {

inline void declassify([[maybe_unused]] const void* memory, [[maybe_unused]] size_t bytes) {
#ifdef CIPHERLOOM_CHECK_TIMING
  VALGRIND_MAKE_MEM_DEFINED(memory, bytes);
#endif
}

inline bool declassified(bool verdict) {
  declassify(&verdict, sizeof verdict);
  return verdict;
}

}  // namespace cipherloom

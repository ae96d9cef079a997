// Drives the portable core through its C boundary, for the sanitizers to watch.
#include <array>
#include <cstdio>

#include "ckks_programs.h"
#include "floods.h"
#include "joint_keys.h"
#include "lattices.h"
#include "ole.h"
#include "operations.h"
#include "programs.h"
#include "ring_gsw.h"
#include "scheme.h"
#include "two_party.h"

int main() {
  using namespace cipherloom::native;
  constexpr std::array<Shape, 6> kShapes{{
      {.degree = 32, .top_level = 4, .special_primes = 0, .digits = {1, 1}, .lowest_level = 2},
      {.degree = 32, .top_level = 10, .special_primes = 1, .digits = {1, 1}, .lowest_level = 2},
      {.degree = 64, .top_level = 5, .special_primes = 2, .digits = {2, 1}, .lowest_level = 2},
      {.degree = 64, .top_level = 7, .special_primes = 2, .digits = {3, 1}, .lowest_level = 2},
      {.degree = 128, .top_level = 3, .special_primes = 0, .digits = {1, 6}, .lowest_level = 2},
      {.degree = 2048, .top_level = 4, .special_primes = 1, .digits = {1, 2}, .lowest_level = 4},
  }};
  for (const Shape& shape : kShapes) {
    Scheme bfv(shape);
    for (size_t level = 1; level <= shape.top_level; ++level) {
      check_serialization(bfv, level);
      if (level >= shape.lowest_level) check_arithmetic(bfv, level);
    }
    check_wide_plaintexts(bfv);
    check_malformed_key(bfv);
    check_utilities(shape.degree);
    check_joint_keys(bfv);
    if (shape.top_level >= OleLane::kLevel) check_oles(bfv);
    check_program(bfv, 0);
    check_program(bfv, SIZE_MAX);
    for (const unsigned bits : {29U, 30U, 31U, 59U, 60U, 61U}) check_flood(bfv, bits);
    // Without a special prime, a key switch drowns a real.
    if (shape.special_primes >= shape.digits.primes_per_group) check_ckks_program(bfv);
  }
  check_shares_of_zero();
  check_trials(16, 2);
  check_trials(0x1p16, 14);
  for (const unsigned dropped : {0U, 9U, 50U}) check_trials(0x1p52, dropped);
  check_exchanges();
  check_two_parties();
  for (const unsigned base_bits : {1U, 4U, 13U}) check_ring_gsw(base_bits);
  for (const size_t bits : {1U, 2U, 5U}) check_query_expansion(bits);
  std::puts("All results are right.");
}

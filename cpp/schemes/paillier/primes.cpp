#include "schemes/paillier/primes.h"

#include <algorithm>
#include <vector>

#include "math/declassify.h"
#include "math/montgomery.h"
#include "math/power.h"

namespace cipherloom::paillier {
namespace {

using big::Natural;

// Past this, a trial division costs more than the tests that it saves.
constexpr uint32_t kDivisorLimit = 1U << 13;
// For random candidates of 1024 bits or more, a composite then passes with probability below
// 2^-128 (Damgard, Landrock and Pomerance's bound).
constexpr int kRounds = 8;

std::vector<uint32_t> small_odd_primes() {
  std::vector<uint32_t> primes;
  std::vector<bool> is_composite(kDivisorLimit);
  for (uint32_t p = 3; p < kDivisorLimit; p += 2) {
    if (is_composite[p]) continue;
    primes.push_back(p);
    for (uint32_t multiple = p * p; multiple < kDivisorLimit; multiple += p) {
      is_composite[multiple] = true;
    }
  }
  return primes;
}

// Montgomery's reduction a limb at a time, because a division's time depends on its operands.
// For x > 0 with a top limb of zero, the rest is in [1, divisor].
bool divides(uint32_t divisor, const Natural& x, size_t count) {
  const uint64_t inverse = big::negative_inverse(divisor);
  uint64_t rest = 0;
  for (size_t i = 0; i <= count; ++i) {
    rest += x[i];
    rest = (rest + ((rest * inverse) & big::kLimbMask) * divisor) >> big::kBits;
  }
  return rest == divisor;
}

// Miller and Rabin's test. For a candidate that is 3 mod 4, a round is one exponentiation.
bool passes_rounds(const Natural& candidate, size_t bits, Generator& generator) {
  const big::Montgomery ring(candidate, bits);
  const size_t count = ring.count();
  Natural minus_one = candidate;
  minus_one[0] -= 1;
  Natural half = candidate;
  big::halve(half, count);
  for (int round = 0; round < kRounds; ++round) {
    const Natural base = ring.enter(random_natural(generator, big::kBits * count));
    const Natural root = ring.leave(big::power(ring, base, half, bits - 1));
    const uint32_t is_sign =
        big::equal_mask(root, Natural(1), count) | big::equal_mask(root, minus_one, count);
    // A prime passes every round, so only a candidate that is thrown away leaves early.
    if (declassified(is_sign == 0)) return false;
  }
  return true;
}

}  // namespace

Natural random_natural(Generator& generator, size_t bits) {
  Natural x;
  const Generator::Batch* batch = nullptr;
  for (size_t i = 0; i * big::kBits < bits; ++i) {
    if (i % Generator::kBatchWords == 0) batch = &generator.next();
    const size_t kept = std::min<size_t>(big::kBits, bits - i * big::kBits);
    x[i] = (*batch)[i % Generator::kBatchWords] & ((1U << kept) - 1);
  }
  return x;
}

Natural random_prime(Generator& generator, size_t bits) {
  const std::vector<uint32_t> divisors = small_odd_primes();
  while (true) {
    Natural candidate = random_natural(generator, bits);
    for (const size_t bit : {size_t{0}, size_t{1}, bits - 2, bits - 1}) candidate.set_bit(bit);
    const bool has_small_factor = std::ranges::any_of(divisors, [&](uint32_t divisor) {
      // Each candidate is drawn afresh, so the factor of one says nothing about the next.
      return declassified(divides(divisor, candidate, big::limbs_for(bits)));
    });
    if (!has_small_factor && passes_rounds(candidate, bits, generator)) return candidate;
  }
}

}  // namespace cipherloom::paillier

#pragma once

#include "math/natural.h"
#include "random/generator.h"

namespace cipherloom::paillier {

// Uniform in [0, 2^bits).
big::Natural random_natural(Generator& generator, size_t bits);

// A uniform prime among those of `bits` bits that are 3 mod 4 and start with two ones, so that the
// product of two has its full length. Candidates are independent: the time spent on those that
// fail says nothing about the one that passes, which always takes the same steps.
big::Natural random_prime(Generator& generator, size_t bits);

}  // namespace cipherloom::paillier

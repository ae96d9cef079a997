#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "math/buffer.h"
#include "math/residues.h"
#include "random/table_sampler.h"

namespace cipherloom::lwe {

// The parameters of an LWE problem. Secrets and errors come from the same distribution.
struct Lattice {
  size_t n;
  Residues ring;
  TableSampler noise;
};

// Residues in [0, q). A sample is a mask of n, then one body for each value that it holds.
using Vector = std::vector<int64_t>;

// `count` draws of noise. A secret key is n for each of its columns.
class SmallVector : public SecretVector<int16_t> {
 public:
  SmallVector(size_t count, const Lattice& lattice, Generator& generator)
      : SecretVector<int16_t>(count) {
    lattice.noise.sample(data(), count, generator);
  }
};

}  // namespace cipherloom::lwe

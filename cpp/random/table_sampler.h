#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/residues.h"
#include "random/generator.h"

// Samplers for schemes whose modulus and noise are the user's choice. Any count will do.
namespace cipherloom {

// Any distribution that is symmetric about zero. Every sample scans the whole table.
class TableSampler {
 public:
  // tails[k] = Pr[|x| > k], which is kept to 63 bits. There are at most kLargestSmallValue.
  explicit TableSampler(std::span<const double> tails);

  void sample(int16_t* out, size_t count, Generator& generator) const;

 private:
  std::vector<int64_t> thresholds_;
};

// Exactly uniform on [0, q): successive words, or pairs of them if q > 2^32, that are below q when
// cut to its bit length. Stored seeds depend on this rule.
void sample_residues(int64_t* out, size_t count, const Residues& ring, Generator& generator);

}  // namespace cipherloom

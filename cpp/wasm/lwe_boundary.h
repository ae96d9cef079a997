#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "schemes/lwe/lattice.h"

namespace cipherloom {

// A noise distribution crosses the boundary as doubles: a count, then that many tails.
inline std::span<const double> read_tails(const double* table) {
  return {table + 1, static_cast<size_t>(table[0])};
}

// A lattice crosses it as n, q and its noise.
inline lwe::Lattice read_lattice(const double* fields) {
  return {static_cast<size_t>(fields[0]), Residues(static_cast<int64_t>(fields[1])),
          TableSampler(read_tails(fields + 2))};
}

}  // namespace cipherloom

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/buffer.h"
#include "program/program.h"
#include "random/generator.h"
#include "rlwe/ring.h"
#include "rlwe/switching_key.h"
#include "schemes/bfv/plain_space.h"

namespace cipherloom {

// A program with the plaintexts that earlier runs prepared, for the next runs to reuse.
struct PreparedProgram {
  PreparedProgram(const int32_t* code, size_t spare_bytes)
      : program(code), plaintexts(program.steps().size()), spare_bytes(spare_bytes) {}

  Program program;
  std::vector<RowBuffer> plaintexts;  // For each step, those of all its terms.
  size_t spare_bytes;                 // Once it is used up, plaintexts are prepared on each run.
};

struct BfvEnvironment {
  const Ring& ring;
  Base auxiliary;
  const bfv::PlainSpace& space;  // With slots, and a modulus below 2^30.
  std::span<const SwitchingKey* const> keys;
};

// Runs a program on packed, seeded ciphertexts and writes the rows of each output. False if an
// input is malformed.
[[nodiscard]] bool run_bfv_program(uint32_t* outputs, PreparedProgram& prepared,
                                   const BfvEnvironment& environment, const uint8_t* inputs,
                                   Generator& randomness);

}  // namespace cipherloom

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/buffer.h"
#include "math/limbs.h"
#include "program/program.h"
#include "random/generator.h"
#include "rlwe/ring.h"
#include "rlwe/switching_key.h"

namespace cipherloom {

// A program with the plaintexts that earlier runs prepared, for the next runs to reuse.
struct PreparedProgram {
  PreparedProgram(const double* code, size_t spare_bytes)
      : program(code), plaintexts(program.steps().size()), spare_bytes(spare_bytes) {}

  Program program;
  std::vector<RowBuffer> plaintexts;  // For each step, those of all its terms.
  size_t spare_bytes;                 // Once it is used up, plaintexts are prepared on each run.
};

// What a scheme contributes to one run of a program.
class SchemeSteps {
 public:
  SchemeSteps() = default;
  SchemeSteps(const SchemeSteps&) = delete;
  SchemeSteps& operator=(const SchemeSteps&) = delete;
  virtual ~SchemeSteps() = default;

  // The coefficients of a term's vector, scalar or mask. They are valid until the next call.
  virtual Limbs plaintext(Operation operation, const Term& term) = 0;
  // What a plaintext adds to the phase, transformed.
  virtual void addend(Rows out, Base base, Limbs plaintext) const = 0;
  virtual void multiply(Ciphertext out, ConstCiphertext x, ConstCiphertext y,
                        const SwitchingKey& key) const = 0;
};

struct Environment {
  const Ring& ring;
  std::span<const SwitchingKey* const> keys;
  ConstCiphertext public_key;  // Only flooding reads it.
  Generator& randomness;
  bool inputs_are_seeded = true;
};

// Runs a program on packed ciphertexts and writes the rows of the outputs, one after
// another. False if an input is malformed.
[[nodiscard]] bool run_program(uint32_t* outputs, PreparedProgram& prepared, SchemeSteps& scheme,
                               const Environment& environment, const uint8_t* inputs);

}  // namespace cipherloom

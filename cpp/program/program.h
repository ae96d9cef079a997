#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace cipherloom {

// The numbers are shared with ts/compiler/machine-code.ts. A step has one or more terms, each a
// source (an earlier step) and an argument.
enum class Operation : uint8_t {
  kInput,       // The argument is the input's index, and the source is unused.
  kRotate,      // The argument is a key's index.
  kAdd,         // Two terms.
  kMultiply,    // Two terms; the first argument is the relinearization key's index.
  kDotVectors,  // Each argument is a vector's index.
  kDotScalars,  // Each argument is a factor.
  kAddVector,   // The argument is a vector's index.
  kAddScalar,   // The argument is the value.
  kDropPrimes,  // Switches the source down to the step's level.
  kMask,    // Hides all but each group's sum. The argument's vector holds 1 + each slot's group.
  kOutput,  // The argument is the output's index. All outputs have one level, as do all inputs.
};

struct Term {
  size_t source;
  int32_t argument;
};

struct Step {
  Operation operation;
  size_t level;
  std::vector<Term> terms;
  // The last step that reads the result, after which it is freed.
  size_t last_use;
};

// A straight-line program for one plaintext modulus. The caller has checked the code.
class Program {
 public:
  // The code is the number of steps; each step's operation, level, number of terms and terms; the
  // number of vectors; and each vector's number of entries and (slot, value) entries.
  explicit Program(const int32_t* code);

  [[nodiscard]] std::span<const Step> steps() const { return steps_; }

  // Writes all n slots of a vector.
  void expand_vector(int32_t* out, size_t n, int32_t index) const;

 private:
  struct Entry {
    size_t slot;
    int32_t value;
  };

  std::vector<Step> steps_;
  std::vector<std::vector<Entry>> vectors_;
};

}  // namespace cipherloom

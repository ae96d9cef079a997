#pragma once

#include <cstddef>
#include <cstdint>

#include "schemes/lwe/approximation.h"
#include "schemes/lwe/lattice.h"

// Monte Carlo trials of decryption. Each draws its own key, so they are independent. Their keys
// protect nothing, so this layer may branch on them.
namespace cipherloom::analysis {

enum class Kind : uint32_t { kLp, kGsw, kFrodoKem, kFrodoExchange, kNewHope, kBfv };

struct Experiment {
  Kind kind;
  lwe::Lattice lattice;
  lwe::Approximation approximation;
  // GSW's chain length.
  size_t multiplications;
  // How many values a phase can hold: 2, or 2^r for Frodo, or BFV's plaintext modulus.
  int64_t plain_modulus;
  // BFV's, below 2^15. With 0, the ciphertext is fresh.
  int64_t weight_bound;
};

struct Outcome {
  double error;
  // Whether the decoded value differs from the true one.
  bool wrong;
};

// Arrays with an entry for each trial.
struct Outcomes {
  double* errors;
  uint8_t* wrong;
  size_t count;

  template <typename Trial>
  void fill(Trial trial) const {
    for (size_t i = 0; i < count; ++i) {
      const Outcome outcome = trial();
      errors[i] = outcome.error;
      wrong[i] = static_cast<uint8_t>(outcome.wrong);
    }
  }
};

// Generates keys, encrypts, approximates and decrypts.
void run_real_trials(Outcomes outcomes, const Experiment& experiment, Generator& generator);

// Draws the terms of the error alone. Each is a factor, from `factor_tails`, times something from
// the experiment; `noise_tails` are the lattice's. Only Frodo's outcomes are ever marked wrong.
void run_fast_trials(Outcomes outcomes, const Experiment& experiment,
                     std::span<const double> noise_tails, std::span<const double> factor_tails,
                     Generator& generator);

}  // namespace cipherloom::analysis

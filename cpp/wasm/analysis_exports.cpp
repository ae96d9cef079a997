#include "analysis/experiment.h"
#include "wasm/boundary.h"
#include "wasm/lwe_boundary.h"

namespace cipherloom {

// Runs the fast mode if it is given the factors' distribution, and the real one if that is null.
// Each batch number gives other trials.
CIPHERLOOM_EXPORT(run_trials)
void run_trials(double* errors, uint8_t* wrong, size_t count, const uint8_t* seed, double batch,
                const double* factors, const double* fields, analysis::Kind kind,
                size_t multiplications, double plain_modulus, int32_t weight_bound,
                lwe::Method method, unsigned dropped) {
  const lwe::Lattice lattice = read_lattice(fields);
  const analysis::Experiment experiment{kind,
                                        lattice,
                                        lwe::Approximation(lattice.ring, method, dropped),
                                        multiplications,
                                        static_cast<int64_t>(plain_modulus),
                                        weight_bound};
  Generator generator(seed, static_cast<uint64_t>(batch));
  if (factors == nullptr) {
    analysis::run_real_trials({errors, wrong, count}, experiment, generator);
  } else {
    analysis::run_fast_trials({errors, wrong, count}, experiment, read_tails(fields + 2),
                              read_tails(factors), generator);
  }
}

}  // namespace cipherloom

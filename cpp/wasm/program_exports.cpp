#include <vector>

#include "program/bfv_steps.h"
#include "program/ckks_steps.h"
#include "wasm/boundary.h"

namespace cipherloom {

using KeyHandles = const Handle<SwitchingKey>* const*;

CIPHERLOOM_EXPORT(program_create) Object* program_create(const double* code, size_t spare_bytes) {
  return new Handle<PreparedProgram>(code, spare_bytes);
}

// The public key may be null if the program doesn't flood. Whole inputs have no seeds.
CIPHERLOOM_EXPORT(bfv_run_program)
bool bfv_run_program(uint32_t* outputs, Handle<PreparedProgram>* program, RingHandle ring,
                     KeyHandles key_handles, size_t key_count, const uint32_t* public_key,
                     const uint8_t* inputs, const uint8_t* seed,
                     const Handle<bfv::PlainSpace>* space, RingHandle auxiliary,
                     bool whole_inputs) {
  const std::vector<const SwitchingKey*> keys = values_of(key_handles, key_count);
  Generator randomness(seed);
  const Environment environment{ring->value, keys, view(public_key, ring, ring->value.top_level()),
                                randomness, !whole_inputs};
  BfvSteps steps(program->value.program, environment, space->value, auxiliary->value.all_primes());
  return run_program(outputs, program->value, steps, environment, inputs);
}

CIPHERLOOM_EXPORT(ckks_run_program)
bool ckks_run_program(uint32_t* outputs, Handle<PreparedProgram>* program, RingHandle ring,
                      KeyHandles key_handles, size_t key_count, const uint32_t* public_key,
                      const uint8_t* inputs, const uint8_t* seed,
                      const Handle<ckks::Encoder>* encoder, bool whole_inputs) {
  const std::vector<const SwitchingKey*> keys = values_of(key_handles, key_count);
  Generator randomness(seed);
  const Environment environment{ring->value, keys, view(public_key, ring, ring->value.top_level()),
                                randomness, !whole_inputs};
  CkksSteps steps(program->value.program, ring->value, encoder->value);
  return run_program(outputs, program->value, steps, environment, inputs);
}

}  // namespace cipherloom

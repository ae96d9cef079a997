#include "program/program.h"

namespace cipherloom {

Program::Program(const double* code) {
  const auto next_size = [&code] { return static_cast<size_t>(*code++); };
  steps_.resize(next_size());
  for (size_t index = 0; index < steps_.size(); ++index) {
    Step& step = steps_[index];
    step.operation = static_cast<Operation>(next_size());
    step.level = next_size();
    step.last_use = index;
    step.terms.resize(next_size());
    for (Term& term : step.terms) {
      term.source = next_size();
      term.argument = *code++;
      if (step.operation == Operation::kInput) term.source = index;
      steps_[term.source].last_use = index;
    }
  }
  vectors_.resize(next_size());
  for (SlotVector& vector : vectors_) {
    vector.slots.resize(next_size());
    for (uint16_t& slot : vector.slots) slot = static_cast<uint16_t>(next_size());
    vector.values.assign(code, code + vector.slots.size());
    code += vector.slots.size();
  }
}

}  // namespace cipherloom

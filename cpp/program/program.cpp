#include "program/program.h"

#include <algorithm>

namespace cipherloom {

Program::Program(const int32_t* code) {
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
  for (std::vector<Entry>& vector : vectors_) {
    vector.resize(next_size());
    for (Entry& entry : vector) {
      entry.slot = next_size();
      entry.value = *code++;
    }
  }
}

void Program::expand_vector(int32_t* out, size_t n, int32_t index) const {
  std::fill_n(out, n, 0);
  for (const Entry& entry : vectors_[static_cast<size_t>(index)]) out[entry.slot] = entry.value;
}

}  // namespace cipherloom

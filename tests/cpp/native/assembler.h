#pragma once

#include <cstddef>
#include <vector>

#include "program/program.h"

namespace cipherloom::native {

// Writes a program's code. Steps and vectors are named by the numbers that it returns.
class Assembler {
 public:
  size_t step(Operation operation, size_t level, const std::vector<Term>& terms) {
    for (const size_t word : {static_cast<size_t>(operation), level, terms.size()}) {
      steps_.push_back(static_cast<double>(word));
    }
    for (const Term& term : terms) {
      steps_.insert(steps_.end(), {static_cast<double>(term.source), term.argument});
    }
    return static_cast<size_t>(steps_[0]++);
  }

  double vector(const std::vector<double>& values) {
    vectors_.push_back(static_cast<double>(values.size()));
    for (size_t slot = 0; slot < values.size(); ++slot) {
      vectors_.push_back(static_cast<double>(slot));
    }
    vectors_.insert(vectors_.end(), values.begin(), values.end());
    return vectors_[0]++;
  }

  [[nodiscard]] std::vector<double> code() const {
    std::vector<double> code = steps_;
    code.insert(code.end(), vectors_.begin(), vectors_.end());
    return code;
  }

 private:
  // Each starts with its count.
  std::vector<double> steps_{0};
  std::vector<double> vectors_{0};
};

}  // namespace cipherloom::native

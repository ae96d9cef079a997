#include "program/machine.h"

#include <algorithm>

#include "math/rows.h"
#include "rlwe/arithmetic.h"
#include "rlwe/flooding.h"
#include "rlwe/key_switching.h"
#include "rlwe/serialization.h"

namespace cipherloom {
namespace {

class Machine {
 public:
  Machine(PreparedProgram& prepared, SchemeSteps& scheme, const Environment& environment)
      : prepared_(prepared),
        scheme_(scheme),
        environment_(environment),
        ring_(environment.ring),
        steps_(prepared.program.steps()),
        values_(steps_.size()) {}

  bool run(uint32_t* outputs, const uint8_t* inputs) {
    for (size_t index = 0; index < steps_.size(); ++index) {
      const Step& step = steps_[index];
      if (step.operation == Operation::kInput) {
        const bool seeded = environment_.inputs_are_seeded;
        const size_t offset = step.terms[0].index() * ciphertext_bytes(ring_, step.level, seeded);
        if (!unpack_ciphertext(create(index), ring_, inputs + offset, seeded)) return false;
      } else if (step.operation == Operation::kOutput) {
        const size_t words = 2 * step.level * ring_.degree();
        outputs = std::copy_n(values_[step.terms[0].source][0], words, outputs);
      } else if (values_[index].empty()) {  // A hoisted rotation is already there.
        compute(index);
      }
      for (const Term& term : step.terms) release_if_dead(term.source, index);
      release_if_dead(index, index);
    }
    return true;
  }

 private:
  void compute(size_t index) {
    const Step& step = steps_[index];
    const ConstCiphertext x = value(step.terms[0].source);
    switch (step.operation) {
      case Operation::kRotate:
        return rotate_from(index);
      case Operation::kAdd:
        return add(create(index), ring_, x, value(step.terms[1].source));
      case Operation::kMultiply:
        return scheme_.multiply(create(index), x, value(step.terms[1].source), *key(step));
      case Operation::kDotVectors:
        return dot_vectors(index);
      case Operation::kDotScalars:
        return dot_scalars(index);
      case Operation::kAddVector:
      case Operation::kAddScalar:
      case Operation::kMask:
        return add_plaintext(index);
      case Operation::kTruncate:
        return truncate(create(index), x);
      case Operation::kFlood:
        return flood(create(index), ring_, x, environment_.public_key,
                     static_cast<unsigned>(step.terms[0].argument), environment_.randomness);
      case Operation::kDropPrimes:
        return switch_modulus(create(index), ring_, x);
      case Operation::kInput:
      case Operation::kOutput:
        return;
    }
  }

  // Hoists this rotation and those of the same source that follow it directly.
  void rotate_from(size_t index) {
    const size_t source = steps_[index].terms[0].source;
    std::vector<Rotation> rotations;
    for (; index < steps_.size() && steps_[index].operation == Operation::kRotate &&
           steps_[index].terms[0].source == source;
         ++index) {
      rotations.push_back({key(steps_[index]), create(index)});
    }
    rotate(ring_, value(source), rotations);
  }

  void dot_vectors(size_t index) {
    const Step& step = steps_[index];
    RowBuffer& kept = prepared_.plaintexts[index];
    const uint64_t bytes =
        uint64_t{step.terms.size()} * step.level * ring_.degree() * sizeof(uint32_t);
    const bool is_prepared = !kept.empty();
    const bool keeps = is_prepared || bytes <= prepared_.spare_bytes;
    const size_t chunk = keeps ? step.terms.size() : kMaxLazyProducts;
    RowBuffer multiplicands =
        is_prepared ? std::move(kept) : RowBuffer(chunk * step.level, ring_.degree());
    const Ciphertext out = create(index);
    for (size_t first = 0; first < step.terms.size(); first += chunk) {
      std::vector<PolynomialTerm> terms;
      for (size_t j = first; j < std::min(first + chunk, step.terms.size()); ++j) {
        const Rows rows = multiplicands.rows().from((j - first) * step.level);
        if (!is_prepared) {
          prepare_multiplicand(rows, ring_.primes_at(step.level),
                               scheme_.plaintext(step.operation, step.terms[j]));
        }
        terms.push_back({value(step.terms[j].source), rows});
      }
      sum_polynomial_terms(out, ring_, terms, first > 0);
    }
    if (keeps) kept = std::move(multiplicands);
    if (keeps && !is_prepared) prepared_.spare_bytes -= static_cast<size_t>(bytes);
  }

  void dot_scalars(size_t index) {
    std::vector<ScalarTerm> terms;
    for (const Term& term : steps_[index].terms)
      terms.push_back({value(term.source), term.argument});
    sum_scalar_terms(create(index), ring_, terms);
  }

  void add_plaintext(size_t index) {
    const Step& step = steps_[index];
    RowBuffer addend(step.level, ring_.degree(), Secrecy::kSecret);
    scheme_.addend(addend.rows(), ring_.primes_at(step.level),
                   scheme_.plaintext(step.operation, step.terms[0]));
    add_to_phase(create(index), ring_, value(step.terms[0].source), addend.rows());
  }

  void truncate(Ciphertext out, ConstCiphertext x) const {
    for (size_t k = 0; k < 2; ++k) std::copy_n(x[k][0], out.level * ring_.degree(), out[k][0]);
  }

  [[nodiscard]] const SwitchingKey* key(const Step& step) const {
    return environment_.keys[step.terms[0].index()];
  }

  Ciphertext value(size_t index) { return {values_[index].rows(), steps_[index].level}; }

  Ciphertext create(size_t index) {
    values_[index] = RowBuffer(2 * steps_[index].level, ring_.degree());
    return value(index);
  }

  void release_if_dead(size_t value_index, size_t now) {
    if (steps_[value_index].last_use == now) values_[value_index] = {};
  }

  PreparedProgram& prepared_;
  SchemeSteps& scheme_;
  const Environment& environment_;
  const Ring& ring_;
  std::span<const Step> steps_;
  std::vector<RowBuffer> values_;
};

}  // namespace

bool run_program(uint32_t* outputs, PreparedProgram& prepared, SchemeSteps& scheme,
                 const Environment& environment, const uint8_t* inputs) {
  return Machine(prepared, scheme, environment).run(outputs, inputs);
}

}  // namespace cipherloom

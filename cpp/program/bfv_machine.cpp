#include "program/bfv_machine.h"

#include <algorithm>

#include "random/samplers.h"
#include "rlwe/arithmetic.h"
#include "rlwe/key_switching.h"
#include "rlwe/serialization.h"
#include "schemes/bfv/multiplication.h"

namespace cipherloom {
namespace {

class Machine {
 public:
  Machine(PreparedProgram& prepared, const BfvEnvironment& environment, Generator& randomness)
      : prepared_(prepared),
        environment_(environment),
        ring_(environment.ring),
        steps_(prepared.program.steps()),
        randomness_(randomness),
        values_(steps_.size()),
        slots_(1, ring_.degree(), Secrecy::kSecret) {}

  bool run(uint32_t* outputs, const uint8_t* inputs) {
    draw_masks();
    for (size_t index = 0; index < steps_.size(); ++index) {
      const Step& step = steps_[index];
      if (step.operation == Operation::kInput) {
        const size_t offset =
            static_cast<size_t>(step.terms[0].argument) * ciphertext_bytes(ring_, step.level, true);
        if (!unpack_ciphertext(create(index), ring_, inputs + offset, true)) return false;
      } else if (step.operation == Operation::kOutput) {
        const size_t words = 2 * step.level * ring_.degree();
        std::copy_n(values_[step.terms[0].source][0], words,
                    outputs + static_cast<size_t>(step.terms[0].argument) * words);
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
        return bfv::multiply(create(index), ring_, environment_.auxiliary, environment_.space, x,
                             value(step.terms[1].source), *key(step));
      case Operation::kDotVectors:
        return dot_vectors(index);
      case Operation::kDotScalars:
        return dot_scalars(index);
      case Operation::kAddVector:
        return add_plaintext(index, encode(step.terms[0].argument));
      case Operation::kAddScalar:
        return add_plaintext(index, constant(step.terms[0].argument));
      case Operation::kMask:
        return add_plaintext(index, next_mask());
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
    const size_t bytes = step.terms.size() * step.level * ring_.degree() * sizeof(uint32_t);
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
          prepare_multiplicand(rows, ring_.primes_at(step.level), encode(step.terms[j].argument));
        }
        terms.push_back({value(step.terms[j].source), rows});
      }
      sum_polynomial_terms(out, ring_, terms, first > 0);
    }
    if (keeps) kept = std::move(multiplicands);
    if (keeps && !is_prepared) prepared_.spare_bytes -= bytes;
  }

  void dot_scalars(size_t index) {
    std::vector<ScalarTerm> terms;
    for (const Term& term : steps_[index].terms)
      terms.push_back({value(term.source), static_cast<double>(term.argument)});
    sum_scalar_terms(create(index), ring_, terms);
  }

  void add_plaintext(size_t index, const int32_t* coefficients) {
    const Step& step = steps_[index];
    RowBuffer addend(step.level, ring_.degree(), Secrecy::kSecret);
    bfv::ScaledPlaintext(environment_.space, ring_.primes_at(step.level), coefficients)
        .transform(addend.rows());
    add_to_phase(create(index), ring_, value(step.terms[0].source), addend.rows());
  }

  // These three return coefficients that are valid until the next of them is called.
  const int32_t* encode(int32_t vector) {
    int32_t* slots = as_signed(slots_[0]);
    prepared_.program.expand_vector(slots, ring_.degree(), vector);
    environment_.space.encode(slots, slots);
    return slots;
  }

  const int32_t* constant(int32_t scalar) {
    int32_t* coefficients = as_signed(slots_[0]);
    std::fill_n(coefficients, ring_.degree(), 0);
    coefficients[0] = scalar;
    return coefficients;
  }

  const int32_t* next_mask() {
    int32_t* slots = as_signed(slots_[0]);
    environment_.space.encode(slots, as_signed(masks_[masks_used_++]));
    return slots;
  }

  // A group may span several masking steps, so their masks are drawn together.
  void draw_masks() {
    const size_t n = ring_.degree();
    std::vector<int32_t> groups;
    for (const Step& step : steps_) {
      if (step.operation != Operation::kMask) continue;
      groups.resize(groups.size() + n);
      prepared_.program.expand_vector(&groups[groups.size() - n], n, step.terms[0].argument);
    }
    if (groups.empty()) return;
    for (int32_t& group : groups) --group;
    masks_ = RowBuffer(groups.size() / n, n, Secrecy::kSecret);
    sample_shares_of_zero(masks_[0], groups.data(), groups.size(), environment_.space.narrow(),
                          randomness_);
  }

  [[nodiscard]] const SwitchingKey* key(const Step& step) const {
    return environment_.keys[static_cast<size_t>(step.terms[0].argument)];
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
  const BfvEnvironment& environment_;
  const Ring& ring_;
  std::span<const Step> steps_;
  Generator& randomness_;
  std::vector<RowBuffer> values_;
  RowBuffer slots_;
  RowBuffer masks_;
  size_t masks_used_ = 0;
};

}  // namespace

bool run_bfv_program(uint32_t* outputs, PreparedProgram& prepared,
                     const BfvEnvironment& environment, const uint8_t* inputs,
                     Generator& randomness) {
  return Machine(prepared, environment, randomness).run(outputs, inputs);
}

}  // namespace cipherloom

#include "program/machine.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "math/rows.h"
#include "program/key_steps.h"
#include "program/sums.h"
#include "rlwe/arithmetic.h"
#include "rlwe/flooding.h"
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
        moduli_(scheme.moduli()),
        plan_(prepared.plan ? *prepared.plan : prepared.plan.emplace(prepared.program, moduli_)),
        steps_(prepared.program.steps()),
        blocks_(plan_.blocks),
        values_(steps_.size()) {
    for (size_t index = 0; index < steps_.size(); ++index) {
      values_[index].level = steps_[index].level;
    }
  }

  bool run(uint32_t* outputs, const uint8_t* inputs) {
    for (size_t index = 0; index < steps_.size(); ++index) {
      const Step& step = steps_[index];
      Value& value = values_[index];
      if (step.operation == Operation::kInput) {
        const bool seeded = environment_.inputs_are_seeded;
        const size_t offset = step.terms[0].index() * ciphertext_bytes(ring_, step.level, seeded);
        if (!unpack_ciphertext(value.create_linear(moduli_), ring_, inputs + offset, seeded)) {
          return false;
        }
      } else if (step.operation == Operation::kOutput) {
        const size_t words = 2 * step.level * ring_.degree();
        outputs = std::copy_n(source(index, 0).linear().rows.words, words, outputs);
      } else if (!value.has(kLinear)) {  // Hoisted rotations and blocks of sums come early.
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
    Value& out = values_[index];
    switch (step.operation) {
      case Operation::kRotate:
        return rotate_from(index);
      case Operation::kDotScalars:
        if (!blocks_.empty() && blocks_.front().steps.front() == index) return run_next_block();
        sum_scalar_products(out, moduli_, values_, step.terms);
        break;
      case Operation::kAdd:
        add(index);
        break;
      case Operation::kMultiply:
        relinearization_key_ = key(step);
        scheme_.multiply(out, {&source(index, 0), plan_.operand_recurs[index][0]},
                         {&source(index, 1), plan_.operand_recurs[index][1]}, plan_.kept[index],
                         *relinearization_key_);
        break;
      case Operation::kDotVectors:
        dot_vectors(index);
        break;
      case Operation::kAddScalar:
        add_scalar(index);
        break;
      case Operation::kAddVector:
      case Operation::kMask:
        add_vector(index);
        break;
      case Operation::kTruncate:
        copy_value(out, moduli_, source(index, 0));
        break;
      case Operation::kFlood:
        return flood(out.create_linear(moduli_), ring_, source(index, 0).linear(),
                     environment_.public_key, static_cast<unsigned>(step.terms[0].argument),
                     environment_.randomness);
      case Operation::kDropPrimes:
        return drop_primes(out, moduli_, source(index, 0));
      case Operation::kInput:
      case Operation::kOutput:
        return;
    }
    finish(index);
  }

  // Leaves a value only the parts that all its readers take.
  void finish(size_t index) {
    Value& value = values_[index];
    if (value.has(kQuadratic)) {
      scheme_.finish_products(value, plan_.kept[index], *relinearization_key_);
    }
    finish_special(value, moduli_, plan_.kept[index]);
  }

  // Hoists this rotation and those of the same source that follow it directly.
  void rotate_from(size_t first) {
    const Value& x = source(first, 0);
    std::vector<RotatedValue> rotations;
    bool keeps_special = false;
    for (size_t index = first; index < steps_.size(); ++index) {
      if (steps_[index].operation != Operation::kRotate || &source(index, 0) != &x) break;
      rotations.push_back({key(steps_[index]), &values_[index]});
      keeps_special |= plan_.kept[index][kSpecial0] || plan_.kept[index][kSpecial1];
    }
    rotate_value(moduli_, x, rotations, keeps_special);
    for (size_t k = 0; k < rotations.size(); ++k) finish(first + k);
  }

  void run_next_block() {
    run_sum_block(values_, moduli_, prepared_.program, blocks_.front());
    for (const size_t index : blocks_.front().steps) finish(index);
    blocks_ = blocks_.subspan(1);
  }

  void add(size_t index) {
    const bool doubles = &source(index, 0) == &source(index, 1);
    const size_t first = is_last_use(index, 0) ? 0 : 1;
    Value& sum = start_from(index, first);
    accumulate(sum, moduli_, doubles ? sum : source(index, 1 - first));
  }

  void dot_vectors(size_t index) {
    const Step& step = steps_[index];
    const bool has_special = std::ranges::any_of(step.terms, [this](const Term& term) {
      return values_[term.source].has(kSpecial0) || values_[term.source].has(kSpecial1);
    });
    const Base special = has_special ? ring_.special_primes() : Base();
    const size_t rows_each = step.level + special.size();
    RowBuffer& kept = prepared_.plaintexts[index];
    const uint64_t bytes = moduli_.bytes(uint64_t{step.terms.size()} * step.level);
    const bool is_prepared = !kept.empty();
    const bool keeps = is_prepared || bytes <= prepared_.spare_bytes;
    const size_t chunk = keeps ? step.terms.size() : kMaxLazyProducts;
    RowBuffer multiplicands =
        is_prepared ? std::move(kept) : RowBuffer(chunk * rows_each, ring_.degree());
    for (size_t first = 0; first < step.terms.size(); first += chunk) {
      std::vector<VectorProduct> terms;
      for (size_t j = first; j < std::min(first + chunk, step.terms.size()); ++j) {
        const Rows rows = multiplicands.rows().from((j - first) * rows_each);
        if (!is_prepared) {
          const Limbs plaintext = scheme_.plaintext(step.operation, step.terms[j]);
          prepare_multiplicand(rows, ring_.primes_at(step.level), plaintext);
          prepare_multiplicand(rows.from(step.level), special, plaintext);
        }
        terms.push_back({&source(index, j), rows});
      }
      add_vector_products(values_[index], moduli_, terms);
    }
    if (keeps) kept = std::move(multiplicands);
    if (keeps && !is_prepared) prepared_.spare_bytes -= static_cast<size_t>(bytes);
  }

  void add_vector(size_t index) {
    const Step& step = steps_[index];
    RowBuffer& addend = prepared_.plaintexts[index];
    const bool is_prepared = !addend.empty();
    if (!is_prepared) {
      addend = RowBuffer(step.level, ring_.degree(), Secrecy::kSecret);
      scheme_.addend(addend.rows(), ring_.primes_at(step.level),
                     scheme_.plaintext(step.operation, step.terms[0]));
    }
    add_to_phase(start_from(index, 0).linear(), ring_, addend.rows());
    if (is_prepared) return;
    const auto bytes = static_cast<size_t>(moduli_.bytes(step.level));
    // A mask is drawn anew on each run.
    if (step.operation == Operation::kAddVector && bytes <= prepared_.spare_addend_bytes) {
      prepared_.spare_addend_bytes -= bytes;
    } else {
      addend = {};
    }
  }

  // The transform of a constant has that constant in every position.
  void add_scalar(size_t index) {
    const Base base = ring_.primes_at(steps_[index].level);
    SecretVector<uint32_t> residues(base.size());
    scheme_.scalar_addend(residues.data(), base, steps_[index].terms[0].argument);
    const Rows c0 = start_from(index, 0).linear()[0];
    RowBuffer addend(1, c0.degree, Secrecy::kSecret);
    for (size_t i = 0; i < base.size(); ++i) {
      std::fill_n(addend[0], c0.degree, residues[i]);
      add_rows(c0[i], c0[i], addend[0], c0.degree, base[i].modulus());
    }
  }

  // Makes a step's value equal to one of its sources, whose memory it takes over if it may.
  Value& start_from(size_t index, size_t term) {
    if (is_last_use(index, term)) return values_[index] = std::move(source(index, term));
    copy_value(values_[index], moduli_, source(index, term));
    return values_[index];
  }

  [[nodiscard]] bool is_last_use(size_t index, size_t term) const {
    return steps_[steps_[index].terms[term].source].last_use == index;
  }

  [[nodiscard]] const SwitchingKey* key(const Step& step) const {
    return environment_.keys[step.terms[0].index()];
  }

  Value& source(size_t index, size_t term) { return values_[steps_[index].terms[term].source]; }

  void release_if_dead(size_t value_index, size_t now) {
    if (steps_[value_index].last_use == now) values_[value_index].parts = {};
  }

  PreparedProgram& prepared_;
  SchemeSteps& scheme_;
  const Environment& environment_;
  const Ring& ring_;
  const Moduli moduli_;
  const RunPlan& plan_;
  std::span<const Step> steps_;
  std::span<const SumBlock> blocks_;  // Those still to come.
  std::vector<Value> values_;
  const SwitchingKey* relinearization_key_ = nullptr;  // Known from the first product on.
};

}  // namespace

bool run_program(uint32_t* outputs, PreparedProgram& prepared, SchemeSteps& scheme,
                 const Environment& environment, const uint8_t* inputs) {
  return Machine(prepared, scheme, environment).run(outputs, inputs);
}

}  // namespace cipherloom

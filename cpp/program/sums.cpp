#include "program/sums.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "math/rows.h"
#include "rlwe/scalar_matrix.h"

namespace cipherloom {
namespace {

void copy_part(Value& out, const Moduli& moduli, const Value& x, Part part) {
  const PartShape shape = moduli.shape(part, out.level);
  const size_t source_rows = moduli.shape(part, x.level).base.size();
  const Rows rows = out.create(part, moduli);
  for (size_t k = 0; k < shape.polynomials; ++k) {
    std::copy_n(x.parts[part][k * source_rows], shape.base.size() * rows.degree,
                rows[k * shape.base.size()]);
  }
}

// The block's factors modulo q, for these of its columns. A sum may have a source twice.
std::vector<int64_t> block_factors(const Program& program, const SumBlock& block,
                                   std::span<const size_t> columns, const Modulus& q) {
  std::vector<int64_t> factors(block.steps.size() * columns.size());
  for (size_t sum = 0; sum < block.steps.size(); ++sum) {
    for (const Term& term : program.steps()[block.steps[sum]].terms) {
      const auto column = std::ranges::lower_bound(columns, term.source);
      if (column == columns.end() || *column != term.source) continue;
      factors[sum * columns.size() + static_cast<size_t>(column - columns.begin())] +=
          q.reduce_whole(term.argument);
    }
  }
  return factors;
}

void run_block_part(std::span<Value> values, const Moduli& moduli, const Program& program,
                    const SumBlock& block, Part part) {
  std::vector<size_t> columns = block.columns;
  std::erase_if(columns, [&](size_t column) { return !values[column].has(part); });
  std::vector<ScalarMatrix::Sum> sums(block.steps.size());
  for (size_t k = 0; k < sums.size(); ++k) {
    Value& out = values[block.steps[k]];
    const Term* running = block.running[k];
    if (running != nullptr) out.parts[part] = std::move(values[running->source].parts[part]);
    sums[k].accumulates = out.has(part);
    if (!out.has(part) && !columns.empty()) out.create(part, moduli);
  }

  const size_t n = moduli.ring.degree();
  const PartShape shape = moduli.shape(part, values[block.steps[0]].level);
  const Secrecy secrecy = program.hides_weights() ? Secrecy::kSecret : Secrecy::kPublic;
  std::vector<const uint32_t*> sources(columns.size());
  for (size_t i = 0; i < shape.base.size(); ++i) {
    const Modulus& q = shape.modulus(i);
    std::optional<ScalarMatrix> matrix;
    if (!columns.empty()) {
      matrix.emplace(block_factors(program, block, columns, q), columns.size(), q, secrecy);
    }
    for (size_t row = i; row < shape.rows(); row += shape.base.size()) {
      for (size_t k = 0; k < sums.size(); ++k) {
        ScalarMatrix::Sum& sum = sums[k];
        if (!matrix && !sum.accumulates) continue;
        sum.out = values[block.steps[k]].parts[part][row];
        if (sum.accumulates) sum.own_factor = q.reduce_whole(block.running[k]->argument);
        if (!matrix) scale_row(sum.out, as_signed(sum.out), sum.own_factor, n, q);
      }
      for (size_t j = 0; j < columns.size(); ++j) sources[j] = values[columns[j]].parts[part][row];
      if (matrix) matrix->apply(sums, sources, n);
    }
  }
}

}  // namespace

void accumulate(Value& sum, const Moduli& moduli, const Value& x) {
  for (const Part part : kParts) {
    if (!x.has(part)) continue;
    if (!sum.has(part)) {
      copy_part(sum, moduli, x, part);
      continue;
    }
    const PartShape shape = moduli.shape(part, sum.level);
    const Rows rows = sum.parts[part].rows();
    for (size_t row = 0; row < shape.rows(); ++row) {
      add_rows(rows[row], rows[row], x.parts[part][row], rows.degree, shape.modulus(row));
    }
  }
}

void copy_value(Value& out, const Moduli& moduli, const Value& x) {
  for (const Part part : kParts) {
    if (x.has(part)) copy_part(out, moduli, x, part);
  }
}

void sum_scalar_products(Value& out, const Moduli& moduli, std::span<const Value> values,
                         std::span<const Term> terms) {
  for (const Part part : kParts) {
    std::vector<Term> present(terms.begin(), terms.end());
    std::erase_if(present, [&](const Term& term) { return !values[term.source].has(part); });
    if (present.empty()) continue;
    const PartShape shape = moduli.shape(part, out.level);
    const Rows rows = out.create(part, moduli);
    std::vector<ScaledRow> scaled(present.size());
    for (size_t row = 0; row < shape.rows(); ++row) {
      const Modulus& q = shape.modulus(row);
      for (size_t j = 0; j < present.size(); ++j) {
        scaled[j] = {as_signed(values[present[j].source].parts[part][row]),
                     q.reduce_whole(present[j].argument)};
      }
      sum_scaled_rows(rows[row], scaled, rows.degree, q);
    }
  }
}

void add_vector_products(Value& sum, const Moduli& moduli, std::span<const VectorProduct> terms) {
  for (const Part part : {kLinear, kSpecial0, kSpecial1}) {
    std::vector<VectorProduct> present(terms.begin(), terms.end());
    std::erase_if(present, [part](const VectorProduct& term) { return !term.x->has(part); });
    if (present.empty()) continue;
    const bool adds = sum.has(part);
    const Rows rows = adds ? sum.parts[part].rows() : sum.create(part, moduli);
    const PartShape shape = moduli.shape(part, sum.level);
    const size_t first_weight = part == kLinear ? 0 : sum.level;
    std::vector<RowProduct> products(present.size());
    // c0 and c1 take turns, so that the weights are read from memory once.
    for (size_t i = 0; i < shape.base.size(); ++i) {
      for (size_t row = i; row < shape.rows(); row += shape.base.size()) {
        for (size_t j = 0; j < present.size(); ++j) {
          products[j] = {present[j].x->parts[part][row], present[j].multiplicand[first_weight + i]};
        }
        sum_products(rows[row], products, adds ? rows[row] : nullptr, rows.degree,
                     shape.modulus(i));
      }
    }
  }
}

void run_sum_block(std::span<Value> values, const Moduli& moduli, const Program& program,
                   const SumBlock& block) {
  for (const Part part : kParts) run_block_part(values, moduli, program, block, part);
}

}  // namespace cipherloom

#include <algorithm>
#include <bit>
#include <optional>

#include "analysis/experiment.h"
#include "analysis/fast_draws.h"
#include "math/short_dot.h"
#include "schemes/lwe/reconciliation.h"
#include "schemes/lwe/sample.h"

namespace cipherloom::analysis {
namespace {

constexpr size_t kChunk = FastRandom::kMostWords;
// Up to this modulus, an approximation's errors fit 16 bits.
constexpr int64_t kLargestListedModulus = 1 << 16;

// What the real code makes of every residue.
Draws list_errors(const lwe::Approximation& approximation, int64_t q) {
  std::vector<double> masses(static_cast<size_t>(q) + 1);
  for (int64_t x = 0; x < q; ++x) {
    masses[static_cast<size_t>(approximation.nearby(x) - x + q / 2)] += 1 / static_cast<double>(q);
  }
  while (masses.back() == 0) masses.pop_back();
  const auto first = std::ranges::find_if(masses, [](double mass) { return mass > 0; });
  return {static_cast<int>(first - masses.begin() - q / 2), std::span(first, masses.end())};
}

class FastTrials {
 public:
  FastTrials(const Experiment& experiment, std::span<const double> noise_tails,
             std::span<const double> factor_tails, Generator& generator)
      : experiment_(experiment),
        ring_(experiment.lattice.ring),
        random_(generator),
        noise_(Draws::from_tails(noise_tails)),
        factor_(Draws::from_tails(factor_tails)) {
    if (!experiment.approximation.is_exact() && ring_.modulus() <= kLargestListedModulus) {
      listed_errors_ = list_errors(experiment.approximation, ring_.modulus());
    }
  }

  Outcome run() {
    const double error = draw_error();
    return {error, is_wrong(static_cast<int64_t>(error))};
  }

 private:
  double draw_error() {
    const size_t n = experiment_.lattice.n;
    const auto approximation = [&](size_t count) { return times_approximation(count); };
    const auto ones = [&](size_t /*count*/) { return factors_[0]; };
    if (experiment_.kind == Kind::kGsw) {
      const size_t selected = experiment_.multiplications * (n + 1) * ring_.bits();
      return sum(1, ones) +
             sum(selected, [&](size_t count) { return times_uniform(count, 0, 1); }) +
             sum(experiment_.approximation.is_exact() ? 0 : n, approximation);
    }
    if (experiment_.kind == Kind::kBfv) {
      const auto bound = static_cast<int>(experiment_.weight_bound);
      const auto weights = [&](size_t count) { return times_uniform(count, -bound, bound); };
      return (bound == 0 ? sum(1, ones) : sum(n, weights)) +
             sum(experiment_.approximation.is_exact() ? 0 : n, approximation);
    }
    // The secret meets both the mask's noise and the approximation's errors.
    return sum(1, ones) + sum(n, [&](size_t count) { return times_noise(count); }) +
           sum(n, [&](size_t count) { return times_noise(count) + times_approximation(count); });
  }

  // Draws `count` factors, a chunk at a time, and totals what `products` makes of each chunk.
  template <typename Products>
  double sum(size_t count, Products products) {
    double total = 0;
    for (size_t start = 0; start < count; start += kChunk) {
      const size_t length = std::min(kChunk, count - start);
      factor_.fill(factors_.data(), length, random_);
      total += products(length);
    }
    return total;
  }

  double times_others(size_t count) {
    return static_cast<double>(short_dot(others_.data(), factors_.data(), count));
  }

  double times_noise(size_t count) {
    noise_.fill(others_.data(), count, random_);
    return times_others(count);
  }

  // Each value's probability is within 2^-32 of uniform.
  double times_uniform(size_t count, int least, int most) {
    const uint32_t* words = random_.words(count);
    const auto width = static_cast<uint32_t>(most - least + 1);
    for (size_t i = 0; i < count; ++i) {
      others_[i] = static_cast<int16_t>(least + static_cast<int>(uint64_t{words[i]} * width >> 32));
    }
    return times_others(count);
  }

  double times_approximation(size_t count) {
    if (experiment_.approximation.is_exact()) return 0;
    if (listed_errors_) {
      listed_errors_->fill(others_.data(), count, random_);
      return times_others(count);
    }
    double total = 0;
    for (size_t i = 0; i < count; ++i) {
      const int64_t x = random_.below(ring_.modulus());
      total += static_cast<double>(experiment_.approximation.nearby(x) - x) * factors_[i];
    }
    return total;
  }

  // Whether Frodo fails depends on more than the error's size.
  bool is_wrong(int64_t error) {
    const int64_t values = experiment_.plain_modulus;
    if (experiment_.kind == Kind::kFrodoKem) {
      const lwe::Decoder decoder(ring_, ring_.modulus() / values, values - 1);
      return decoder.decode(ring_.reduce(error)).value != 0;
    }
    if (experiment_.kind != Kind::kFrodoExchange) return false;
    const auto key_bits = static_cast<unsigned>(std::countr_zero(static_cast<uint64_t>(values)));
    const lwe::Reconciliation rule(ring_, key_bits);
    const int64_t v = random_.below(ring_.modulus());
    return rule.peer_key(v - error, rule.hint(v)) != rule.key(v);
  }

  const Experiment& experiment_;
  const Residues& ring_;
  FastRandom random_;
  Draws noise_;
  Draws factor_;
  std::optional<Draws> listed_errors_;
  std::array<int16_t, kChunk> factors_{};
  std::array<int16_t, kChunk> others_{};
};

}  // namespace

void run_fast_trials(Outcomes outcomes, const Experiment& experiment,
                     std::span<const double> noise_tails, std::span<const double> factor_tails,
                     Generator& generator) {
  FastTrials trials(experiment, noise_tails, factor_tails, generator);
  outcomes.fill([&] { return trials.run(); });
}

}  // namespace cipherloom::analysis

#include <bit>
#include <optional>

#include "analysis/experiment.h"
#include "schemes/lwe/gsw.h"
#include "schemes/lwe/lindner_peikert.h"
#include "schemes/lwe/reconciliation.h"
#include "schemes/lwe/sample.h"

namespace cipherloom::analysis {
namespace {

using namespace lwe;

class RealTrials {
 public:
  RealTrials(const Experiment& experiment, Generator& generator)
      : experiment_(experiment),
        lattice_(experiment.lattice),
        ring_(lattice_.ring),
        n_(lattice_.n),
        generator_(generator) {}

  Outcome run() {
    const SmallVector secret(n_, lattice_, generator_);
    if (experiment_.kind == Kind::kGsw) return gsw(secret);
    if (experiment_.kind == Kind::kBfv) return bfv(secret);
    Vector sample = experiment_.kind == Kind::kNewHope ? ring_zero(secret) : matrix_zero(secret);
    if (experiment_.kind == Kind::kFrodoExchange) return reconcile(sample, secret);
    const int64_t values = experiment_.plain_modulus;
    const Decoder decoder(ring_, ring_.modulus() / values, values - 1);
    const int64_t value = uniform(1, values)[0];
    sample[n_] = ring_.reduce(sample[n_] + decoder.encode(value));
    return decrypt(sample, secret, decoder, value);
  }

 private:
  Vector uniform(size_t count, int64_t bound) {
    Vector values(count);
    sample_residues(values.data(), count, Residues(bound), generator_);
    return values;
  }

  Generator::Batch fresh_seed() { return generator_.next(); }
  static const uint8_t* bytes_of(const Generator::Batch& seed) {
    return reinterpret_cast<const uint8_t*>(seed.data());
  }

  // Through the bytes that would be sent.
  int64_t approximate_phase(Vector sample, const SmallVector& secret) {
    std::vector<uint8_t> bytes(sizeof(int64_t) * sample.size());
    pack_sample(bytes.data(), sample, lattice_, experiment_.approximation);
    unpack_sample(sample, bytes, lattice_, experiment_.approximation);
    int64_t phase = 0;
    compute_phases(&phase, sample, secret.data(), lattice_);
    return phase;
  }

  Outcome decrypt(const Vector& sample, const SmallVector& secret, const Decoder& decoder,
                  int64_t value) {
    const int64_t phase = approximate_phase(sample, secret);
    return {static_cast<double>(decoder.error_from(phase, value)),
            decoder.decode(phase).value != value};
  }

  // The trials of a batch share A, as the users of one system may.
  Vector matrix_zero(const SmallVector& secret) {
    if (!a_ || !key_) {
      const Generator::Batch seed = fresh_seed();
      a_ = Matrix::expand(lattice_, bytes_of(seed), false);
      key_ = Matrix::expand(lattice_, bytes_of(seed), true, 1);
    }
    Vector sample(n_ + 1);
    generate_public_column(sample.data(), *a_, secret.data(), lattice_, generator_);
    key_->set_row(n_, sample.data());
    encrypt_zeros(sample, *key_, lattice_, generator_);
    return sample;
  }

  // The constant coefficient of mask * s + body, as a sample.
  Vector extract(const Vector& mask, int64_t body) {
    Vector sample(n_ + 1, body);
    sample[0] = mask[0];
    for (size_t i = 1; i < n_; ++i) sample[i] = ring_.reduce(-mask[n_ - i]);
    return sample;
  }

  Vector ring_zero(const SmallVector& secret) {
    const Matrix a = Matrix::negacyclic(lattice_, uniform(n_, ring_.modulus()).data());
    const SmallVector r(n_, lattice_, generator_);
    Vector key(n_);
    Vector mask(n_);
    int64_t body = 0;
    generate_public_column(key.data(), a, secret.data(), lattice_, generator_);
    noisy_product(mask.data(), n_, a, r.data(), lattice_, generator_);
    noisy_product(&body, 1, Matrix::negacyclic(lattice_, key.data()), r.data(), lattice_,
                  generator_);
    return extract(mask, body);
  }

  Outcome reconcile(const Vector& sample, const SmallVector& secret) {
    const auto key_bits = std::countr_zero(static_cast<uint64_t>(experiment_.plain_modulus));
    const Reconciliation rule(ring_, static_cast<unsigned>(key_bits));
    const int64_t v = sample[n_];
    const int64_t error = ring_.centre(approximate_phase(sample, secret));
    return {static_cast<double>(error), rule.peer_key(v - error, rule.hint(v)) != rule.key(v)};
  }

  // The product of 1 + multiplications encryptions, all of 1 but the first.
  Outcome gsw(const SmallVector& secret) {
    const size_t rows = gsw_rows(lattice_);
    const Decoder decoder(ring_, int64_t{1} << (ring_.bits() - 2), 1);
    const auto bit = static_cast<uint8_t>(uniform(1, 2)[0]);
    std::vector<uint8_t> bodies(rows * gsw_row_bytes(lattice_, true));
    Vector sample(n_ + 1);
    sample[n_] = decoder.encode(1);
    for (size_t factor = 0; factor <= experiment_.multiplications; ++factor) {
      // Only the last row but one of the first factor is read.
      const bool first = factor == 0;
      const Generator::Batch seed = fresh_seed();
      gsw_encrypt_seeded(bodies.data(), first ? rows - 2 : 0, first ? rows - 1 : rows,
                         first ? bit : 1, secret.data(), bytes_of(seed), lattice_, generator_);
      sample = gsw_multiply(sample, {bytes_of(seed), bodies.data()}, lattice_);
    }
    return decrypt(sample, secret, decoder, bit);
  }

  // The first `count` coefficients of polynomial * weights. Weights are cut into two small digits.
  Vector weighted(const Vector& polynomial, const Vector& weights, size_t count) {
    const Matrix matrix = Matrix::negacyclic(lattice_, polynomial.data());
    std::vector<int16_t> digits(2 * n_);
    for (size_t i = 0; i < n_; ++i) {
      digits[i] = static_cast<int16_t>(weights[i] & 255);
      digits[n_ + i] = static_cast<int16_t>(weights[i] >> 8);
    }
    Vector product(count);
    for (size_t i = 0; i < count; ++i) {
      LongSum sum = matrix.dot(i, digits.data());
      sum.add(ring_.reduce(matrix.dot(i, &digits[n_])), 256);
      product[i] = ring_.reduce(sum);
    }
    return product;
  }

  // Private-key BFV, with round(q m / p) as the encoding, times a plaintext.
  Outcome bfv(const SmallVector& secret) {
    const Residues plain(experiment_.plain_modulus);
    const int64_t bound = experiment_.weight_bound;
    Vector weights(n_);
    weights[0] = 1;
    if (bound > 0) weights = uniform(n_, 2 * bound + 1);
    for (int64_t& weight : weights) weight -= bound;

    const Vector mask = uniform(n_, ring_.modulus());
    const Vector message = uniform(n_, plain.modulus());
    Vector body(n_);
    Vector encoded(n_);
    generate_public_column(body.data(), Matrix::negacyclic(lattice_, mask.data()), secret.data(),
                           lattice_, generator_);
    LongSum expected;
    for (size_t i = 0; i < n_; ++i) {
      encoded[i] = rescale(message[i], plain, ring_);
      body[i] = ring_.reduce(body[i] + encoded[i]);
      expected.add(message[i], i == 0 ? weights[0] : -weights[n_ - i]);
    }
    const Vector sample = extract(weighted(mask, weights, n_), weighted(body, weights, 1)[0]);
    const int64_t phase = approximate_phase(sample, secret);
    const int64_t error = ring_.centre(ring_.reduce(phase - weighted(encoded, weights, 1)[0]));
    return {static_cast<double>(error), rescale(phase, ring_, plain) != plain.reduce(expected)};
  }

  // round(x * to / from), modulo `to`.
  static int64_t rescale(int64_t x, const Residues& from, const Residues& to) {
    const auto [whole, part] = from.divide(to.modulus());
    LongSum rest;
    rest.add(x, part);
    rest.add(from.modulus() / 2);
    return to.reduce(x * whole + from.divide(rest).quotient);
  }

  const Experiment& experiment_;
  const Lattice& lattice_;
  const Residues& ring_;
  size_t n_;
  Generator& generator_;
  std::optional<Matrix> a_;
  std::optional<Matrix> key_;
};

}  // namespace

void run_real_trials(Outcomes outcomes, const Experiment& experiment, Generator& generator) {
  RealTrials trials(experiment, generator);
  outcomes.fill([&] { return trials.run(); });
}

}  // namespace cipherloom::analysis

#include "rlwe/key_switching.h"

#include <vector>

#include "math/rows.h"
#include "rlwe/digits.h"
#include "rlwe/modulus_switching.h"

namespace cipherloom {
namespace {

// Computes round(<digits, key> / P) for several keys, one ciphertext prime at a time. The keys are
// already divided by P, so only the remainder modulo P is left to take away.
class KeyProducts {
 public:
  KeyProducts(const Ring& ring, ConstRows polynomial, size_t level,
              std::span<const SwitchingKey* const> keys)
      : ring_(ring), keys_(keys), digits_(ring, polynomial, level) {
    const Base special = ring.special_primes();
    if (special.empty()) return;
    remainders_.reserve(2 * keys.size());
    for (size_t k = 0; k < 2 * keys.size(); ++k) remainders_.emplace_back(special);
    for (size_t i = 0; i < special.size(); ++i) {
      select_prime(ring.top_level() + i);
      for (size_t k = 0; k < remainders_.size(); ++k) {
        uint32_t* row = remainders_[k].scaled_row(i);
        digits_.multiply(row, *keys[k / 2], k % 2, nullptr);
        remainders_[k].load(i, row);
      }
    }
  }

  void select_prime(size_t prime) {
    prime_ = prime;
    digits_.select_prime(prime);
  }

  // Coefficients that complete one component modulo the selected prime, with `addend` if given.
  [[nodiscard]] std::vector<ScaledRow> correction(size_t key, size_t component,
                                                  const uint32_t* addend) const {
    if (remainders_.empty()) {
      if (addend == nullptr) return {};
      return {{as_signed(addend), 1}};
    }
    const Modulus& q = ring_.all_primes()[prime_].modulus();
    return remainders_[2 * key + component].correction(q, as_signed(addend));
  }

  // One component's row modulo the selected prime: its products, and the correction's transform.
  void compute(uint32_t* out, size_t key, size_t component, std::span<const ScaledRow> correction) {
    if (!correction.empty()) ring_.all_primes()[prime_].forward(out, correction);
    digits_.multiply(out, *keys_[key], component, correction.empty() ? nullptr : out);
  }

 private:
  const Ring& ring_;
  std::span<const SwitchingKey* const> keys_;
  Digits digits_;
  std::vector<BaseConversion> remainders_;  // For each key and component.
  size_t prime_ = 0;
};

const uint32_t* untransformed_row(const QuadraticCiphertext& x, size_t component, size_t prime) {
  return x.untransformed.level == 0 ? nullptr : x.untransformed[component][prime];
}

// One for each relinearized component, or none if x stays at its level.
std::vector<Rescaling> load_rescalings(KeyProducts& products, const Ring& ring,
                                       const QuadraticCiphertext& x, size_t level) {
  const Base dropped = ring.primes_at(x.linear.level).subspan(level);
  std::vector<Rescaling> rescalings;
  if (dropped.empty()) return rescalings;
  for (size_t k = 0; k < 2; ++k) rescalings.emplace_back(dropped);
  for (size_t j = 0; j < dropped.size(); ++j) {
    products.select_prime(level + j);
    for (size_t k = 0; k < 2; ++k) {
      uint32_t* row = rescalings[k].scratch(j);
      products.compute(row, 0, k, {});
      add_rows(row, row, x.linear[k][level + j], ring.degree(), dropped[j].modulus());
      rescalings[k].load(j, row, products.correction(0, k, untransformed_row(x, k, level + j)));
    }
  }
  return rescalings;
}

}  // namespace

void rotate(const Ring& ring, ConstCiphertext x, std::span<const Rotation> rotations) {
  std::vector<const SwitchingKey*> keys;
  keys.reserve(rotations.size());
  for (const Rotation& rotation : rotations) keys.push_back(rotation.key);
  KeyProducts products(ring, x[1], x.level, keys);
  RowBuffer scratch(1, ring.degree());
  uint32_t* row = scratch[0];
  for (size_t i = 0; i < x.level; ++i) {
    products.select_prime(i);
    for (size_t key = 0; key < keys.size(); ++key) {
      for (size_t k = 0; k < 2; ++k) {
        products.compute(row, key, k, products.correction(key, k, nullptr));
        if (k == 0) add_rows(row, row, x[0][i], ring.degree(), ring.all_primes()[i].modulus());
        keys[key]->automorphism()->apply(rotations[key].out[k][i], row);
      }
    }
  }
}

void relinearize(Ciphertext out, const Ring& ring, const QuadraticCiphertext& x,
                 const SwitchingKey& key) {
  const SwitchingKey* only_key = &key;
  KeyProducts products(ring, x.quadratic, x.linear.level, {&only_key, 1});
  const std::vector<Rescaling> rescalings = load_rescalings(products, ring, x, out.level);
  for (size_t i = 0; i < out.level; ++i) {
    const Ntt& prime = ring.all_primes()[i];
    products.select_prime(i);
    for (size_t k = 0; k < 2; ++k) {
      uint32_t* row = out[k][i];
      std::vector<ScaledRow> correction = products.correction(0, k, untransformed_row(x, k, i));
      if (!rescalings.empty()) rescalings[k].add_rounding(correction, prime.modulus());
      products.compute(row, 0, k, correction);
      add_rows(row, row, x.linear[k][i], ring.degree(), prime.modulus());
      if (!rescalings.empty()) rescalings[k].divide(row, prime);
    }
  }
}

}  // namespace cipherloom

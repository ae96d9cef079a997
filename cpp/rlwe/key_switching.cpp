#include "rlwe/key_switching.h"

#include <algorithm>
#include <vector>

#include "math/rows.h"
#include "rlwe/digits.h"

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
        add_products(row, k / 2, k % 2, nullptr);
        remainders_[k].load(i, row);
      }
    }
  }

  void select_prime(size_t prime) {
    prime_ = prime;
    digit_rows_ = digits_.modulo(prime);
  }

  // One component's row modulo the selected prime, plus the transform of `untransformed` if given.
  void compute(uint32_t* out, size_t key, size_t component, const uint32_t* untransformed) {
    const Ntt& prime = ring_.all_primes()[prime_];
    const Modulus& q = prime.modulus();
    if (!remainders_.empty()) {
      const uint32_t factor = q.negate(q.invert(product_modulo(ring_.special_primes(), q)));
      remainders_[2 * key + component].emit(out, q, factor, as_signed(untransformed));
    } else if (untransformed != nullptr) {
      std::copy_n(untransformed, prime.degree(), out);
    } else {
      add_products(out, key, component, nullptr);
      return;
    }
    prime.forward(out);
    add_products(out, key, component, out);
  }

 private:
  void add_products(uint32_t* out, size_t key, size_t component, const uint32_t* addend) {
    products_.resize(digit_rows_.size());
    for (size_t digit = 0; digit < products_.size(); ++digit) {
      products_[digit] = {digit_rows_[digit], keys_[key]->row(digit, component, prime_)};
    }
    sum_products(out, products_, addend, ring_.degree(), ring_.all_primes()[prime_].modulus());
  }

  const Ring& ring_;
  std::span<const SwitchingKey* const> keys_;
  Digits digits_;
  std::vector<BaseConversion> remainders_;  // For each key and component.
  size_t prime_ = 0;
  std::span<const uint32_t* const> digit_rows_;
  std::vector<RowProduct> products_;
};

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
        products.compute(row, key, k, nullptr);
        if (k == 0) add_rows(row, row, x[0][i], ring.degree(), ring.all_primes()[i].modulus());
        keys[key]->automorphism()->apply(rotations[key].out[k][i], row);
      }
    }
  }
}

void relinearize(Ciphertext out, const Ring& ring, const QuadraticCiphertext& x,
                 const SwitchingKey& key) {
  const SwitchingKey* only_key = &key;
  KeyProducts products(ring, x.quadratic, out.level, {&only_key, 1});
  for (size_t i = 0; i < out.level; ++i) {
    products.select_prime(i);
    for (size_t k = 0; k < 2; ++k) {
      products.compute(out[k][i], 0, k,
                       x.untransformed.level == 0 ? nullptr : x.untransformed[k][i]);
      add_rows(out[k][i], out[k][i], x.linear[k][i], ring.degree(), ring.all_primes()[i].modulus());
    }
  }
}

}  // namespace cipherloom

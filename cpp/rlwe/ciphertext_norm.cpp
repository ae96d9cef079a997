#include "rlwe/ciphertext_norm.h"

#include <algorithm>
#include <vector>

namespace cipherloom {
namespace {

double polynomial_norm(ConstRows polynomial, Base base, const Embedding& embedding) {
  BaseConversion centred(base, polynomial);
  centred.make_exact();

  // A coefficient over Q is the sum of y_i / q_i, less the multiple of Q.
  const size_t half = embedding.size();
  std::vector<Complex> entries(half);
  const auto add_row = [&](const int32_t* row, double weight) {
    for (size_t j = 0; j < half; ++j) {
      entries[j].real += row[j] * weight;
      entries[j].imaginary += row[half + j] * weight;
    }
  };
  add_row(centred.multiples(), -1);
  for (size_t i = 0; i < base.size(); ++i) {
    add_row(as_signed(centred.scaled_row(i)), 1.0 / base[i].modulus().value());
  }

  return embedding.largest_value(entries);
}

}  // namespace

double ciphertext_norm(const Ring& ring, const Embedding& embedding, ConstCiphertext x) {
  const Base base = ring.primes_at(x.level);
  return std::max(polynomial_norm(x[0], base, embedding), polynomial_norm(x[1], base, embedding));
}

}  // namespace cipherloom

#include <algorithm>

#include "math/short_dot.h"
#include "schemes/kem/newhope_exchange.h"
#include "schemes/lwe/matrix.h"
#include "schemes/lwe/reconciliation.h"
#include "wasm/boundary.h"
#include "wasm/lwe_boundary.h"

namespace cipherloom {

CIPHERLOOM_EXPORT(test_short_dot)
double test_short_dot(const int16_t* any, const int16_t* small, size_t n) {
  return static_cast<double>(short_dot(any, small, n));
}

CIPHERLOOM_EXPORT(test_table_sampler)
void test_table_sampler(int16_t* out, size_t count, const double* table, const uint8_t* seed) {
  Generator generator(seed);
  TableSampler(read_tails(table)).sample(out, count, generator);
}

CIPHERLOOM_EXPORT(test_negacyclic_product)
void test_negacyclic_product(int64_t* out, const double* fields, const int64_t* polynomial,
                             const int16_t* small) {
  const lwe::Lattice lattice = read_lattice(fields);
  const auto matrix = lwe::Matrix::negacyclic(lattice, polynomial);
  for (size_t i = 0; i < lattice.n; ++i) out[i] = lattice.ring.reduce(matrix.dot(i, small));
}

// v's key and hint, and the key that w gives with that hint.
CIPHERLOOM_EXPORT(test_reconciliation)
void test_reconciliation(int32_t* out, int32_t q, unsigned key_bits, int32_t v, int32_t w) {
  const lwe::Reconciliation rule(Residues(q), key_bits);
  out[0] = static_cast<int32_t>(rule.key(v));
  out[1] = static_cast<int32_t>(rule.hint(v));
  out[2] = static_cast<int32_t>(rule.peer_key(w, rule.hint(v)));
}

// 256 bytes of v's hints, then the keys of v and of w.
CIPHERLOOM_EXPORT(test_newhope_reconciliation)
void test_newhope_reconciliation(uint8_t* out, const uint32_t* v, const uint32_t* w,
                                 const uint8_t* coins) {
  newhope::Polynomial x(1024);
  std::copy_n(v, x.size(), x.data());
  newhope::write_hints(out, x, coins);
  newhope::reconcile(out + 256, x, out);
  std::copy_n(w, x.size(), x.data());
  newhope::reconcile(out + 288, x, out);
}

}  // namespace cipherloom

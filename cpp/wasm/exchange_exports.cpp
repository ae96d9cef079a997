#include <algorithm>

#include "random/shake.h"
#include "schemes/kem/frodo_exchange.h"
#include "schemes/kem/newhope_exchange.h"
#include "wasm/boundary.h"
#include "wasm/lwe_boundary.h"

// Key exchanges by reconciliation. `seed` is a party's secret, and `key` the 32 reconciled bytes.
namespace cipherloom {

CIPHERLOOM_EXPORT(frodo_exchange_offer)
void frodo_exchange_offer(uint8_t* offer, const uint8_t* seed, const double* fields, size_t columns,
                          unsigned key_bits) {
  frodo::Exchange(read_lattice(fields), columns, key_bits).offer(offer, seed);
}

CIPHERLOOM_EXPORT(frodo_exchange_answer)
void frodo_exchange_answer(uint8_t* answer, uint8_t* key, const uint8_t* offer, const uint8_t* seed,
                           const double* fields, size_t columns, unsigned key_bits) {
  frodo::Exchange(read_lattice(fields), columns, key_bits).answer(answer, key, offer, seed);
}

CIPHERLOOM_EXPORT(frodo_exchange_finish)
void frodo_exchange_finish(uint8_t* key, const uint8_t* answer, const uint8_t* seed,
                           const double* fields, size_t columns, unsigned key_bits) {
  frodo::Exchange(read_lattice(fields), columns, key_bits).finish(key, answer, seed);
}

CIPHERLOOM_EXPORT(newhope_exchange_offer)
void newhope_exchange_offer(uint8_t* offer, const uint8_t* seed) {
  newhope::Exchange().offer(offer, seed);
}

CIPHERLOOM_EXPORT(newhope_exchange_answer)
void newhope_exchange_answer(uint8_t* answer, uint8_t* key, const uint8_t* offer,
                             const uint8_t* seed) {
  newhope::Exchange().answer(answer, key, offer, seed);
}

CIPHERLOOM_EXPORT(newhope_exchange_finish)
void newhope_exchange_finish(uint8_t* key, const uint8_t* answer, const uint8_t* seed) {
  newhope::Exchange().finish(key, answer, seed);
}

// The next three let simulated hardware play Alice. This writes the columns of S, then those of E,
// in the order in which her offer draws them.
CIPHERLOOM_EXPORT(frodo_exchange_noise)
void frodo_exchange_noise(int32_t* out, const uint8_t* seed, const double* fields, size_t columns) {
  const lwe::Lattice lattice = read_lattice(fields);
  Generator generator(seed);
  for (size_t draw = 0; draw <= columns; ++draw) {
    const lwe::SmallVector noise((draw == 0 ? columns : 1) * lattice.n, lattice, generator);
    out = std::ranges::copy(noise, out).out;
  }
}

CIPHERLOOM_EXPORT(newhope_exchange_operands)
void newhope_exchange_operands(uint32_t* out, const uint8_t* public_seed, const uint8_t* answer,
                               const uint8_t* seed) {
  newhope::Exchange().write_operands(out, public_seed, answer, seed);
}

CIPHERLOOM_EXPORT(newhope_exchange_reconcile)
void newhope_exchange_reconcile(uint8_t* key, const uint32_t* coefficients, const uint8_t* hints) {
  newhope::Polynomial v(newhope::Exchange::kDegree);
  std::copy_n(coefficients, v.size(), v.data());
  newhope::reconcile(key, v, hints);
}

// 32 bytes of shared secret, then 16 that confirm it.
CIPHERLOOM_EXPORT(exchange_derive)
void exchange_derive(uint8_t* out, const uint8_t* key, const uint8_t* transcript, size_t length) {
  Shake(ShakeRate::k256, {{key, 32}, {transcript, length}}).read(out, 48);
}

}  // namespace cipherloom

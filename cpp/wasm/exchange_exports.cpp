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

// 32 bytes of shared secret, then 16 that confirm it.
CIPHERLOOM_EXPORT(exchange_derive)
void exchange_derive(uint8_t* out, const uint8_t* key, const uint8_t* transcript, size_t length) {
  Shake(ShakeRate::k256, {{key, 32}, {transcript, length}}).read(out, 48);
}

}  // namespace cipherloom

#pragma once

#include <cstdint>

#include "schemes/kem/newhope_ring.h"

// The key exchange of Alkim, Ducas, Pöppelmann and Schwabe, "Post-quantum key exchange: a new
// hope": degree 1024, binomial noise on [-16, 16], and a key bit from each four coefficients.
namespace cipherloom::newhope {

class Exchange {
 public:
  static constexpr size_t kDegree = 1024;

  // After the seed of a, which `offer` already holds, writes b = a s + e.
  void offer(uint8_t* offer, const uint8_t* seed) const;
  // u = a s' + e', then two hint bits for each coefficient of v = b s' + e''.
  void answer(uint8_t* answer, uint8_t* key, const uint8_t* offer, const uint8_t* seed) const;
  // Reconciles u s.
  void finish(uint8_t* key, const uint8_t* answer, const uint8_t* seed) const;

  // Alice's polynomials: a's values in the order of its bytes, then the coefficients of s, of e and
  // of u s.
  void write_operands(uint32_t* out, const uint8_t* public_seed, const uint8_t* answer,
                      const uint8_t* seed) const;

 private:
  // The coefficients of u s.
  void shared_product(Polynomial& v, const uint8_t* answer, const uint8_t* seed) const;
  void sample(Polynomial& out, const uint8_t* seed, uint8_t nonce, bool transformed) const;
  // Writes a * secret + e.
  void publish(uint8_t* out, const uint8_t* public_seed, const Polynomial& secret,
               const uint8_t* seed) const;

  Ring ring_{kDegree};
};

// HelpRec. `coins` has a bit for each key bit, and makes the key uniform although q is odd.
void write_hints(uint8_t* hints, const Polynomial& v, const uint8_t* coins);
// Rec. Two polynomials give the same key if each group of four differs by under 3q/4 - 2 in sum.
void reconcile(uint8_t* key, const Polynomial& v, const uint8_t* hints);

}  // namespace cipherloom::newhope

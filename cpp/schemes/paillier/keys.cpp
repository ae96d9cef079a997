#include "schemes/paillier/keys.h"

#include "math/declassify.h"
#include "math/power.h"
#include "schemes/paillier/primes.h"

namespace cipherloom::paillier {

using big::Natural;
using Digits = big::SquareModulus::Digits;

PublicKey::PublicKey(size_t bits, const uint8_t* n, const uint8_t* g)
    : bits_(bits), ring_(big::read({n, bits / 8}), bits) {
  if (g != nullptr) base_ = read(g);
}

Ciphertext PublicKey::read(const uint8_t* bytes) const {
  return ring_.enter({bytes, ciphertext_bytes()});
}

void PublicKey::write(uint8_t* out, const Ciphertext& x) const {
  ring_.write({out, ciphertext_bytes()}, x);
}

Ciphertext PublicKey::embed(const uint8_t* plaintext) const {
  const Natural m = big::read({plaintext, bits_ / 8});
  return base_ ? big::power(ring_, *base_, m, bits_) : ring_.enter(Digits{Natural(1), m});
}

void PublicKey::rerandomize(Ciphertext& x, Generator& generator) const {
  // The number of rejected draws says nothing about the one that is kept.
  const Natural& n = ring_.root().modulus();
  Digits r;
  do {
    r.remainder = random_natural(generator, bits_);
  } while (declassified(big::less_mask(r.remainder, n, ring_.root().count()) == 0));
  ring_.multiply(x, x, big::power(ring_, ring_.enter(r), n, bits_));
}

SecretKey::Half::Half(size_t key_bits, const uint8_t* prime, const uint8_t* g)
    : bits(key_bits),
      ring(big::read({prime, factor_bytes(bits)}), bits / 2),
      scale(inverse_of(logarithm(g).quotient)) {}

Digits SecretKey::Half::logarithm(const uint8_t* x) const {
  Natural exponent = ring.root().modulus();
  exponent[0] -= 1;
  return ring.leave(big::power(ring, ring.enter({x, bits / 4}), exponent, 8 * factor_bytes(bits)));
}

Natural SecretKey::Half::times(const Natural& x, const Natural& factor) const {
  Natural product;
  ring.root().multiply(product, x, factor);
  big::reduce_once(product, ring.root().modulus(), ring.root().count());
  return product;
}

Natural SecretKey::Half::inverse_of(Natural x) const {
  // A key with no inverse here fails the trial decryption that follows its import.
  big::invert(x, ring.root().modulus(), ring.root().count());
  return ring.root().enter(x);
}

SecretKey::SecretKey(size_t bits, const uint8_t* p, const uint8_t* q, const uint8_t* g)
    : p_(bits, p, g), q_(bits, q, g), q_inverse_(p_.inverse_of(q_.ring.root().modulus())) {}

bool SecretKey::decrypt(uint8_t* plaintext, const uint8_t* ciphertext) const {
  const size_t count = p_.ring.root().count();
  const Digits at_p = p_.logarithm(ciphertext);
  const Digits at_q = q_.logarithm(ciphertext);
  const Natural modulo_p = p_.times(at_p.quotient, p_.scale);
  const Natural modulo_q = q_.times(at_q.quotient, q_.scale);

  // Garner's formula: m = m_q + q ((m_p - m_q) / q mod p).
  Natural multiple = p_.times(modulo_p, q_inverse_);
  big::subtract_modulo(multiple, p_.times(modulo_q, q_inverse_), p_.ring.root().modulus(), count);
  big::ProductSum sum(count);
  sum.add_product(multiple, q_.ring.root().modulus());
  sum.add(modulo_q);
  sum.take_bytes({plaintext, p_.bits / 8});

  const Natural unit(1);
  return (big::equal_mask(at_p.remainder, unit, count) &
          big::equal_mask(at_q.remainder, unit, count)) != 0;
}

}  // namespace cipherloom::paillier

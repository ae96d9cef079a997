#pragma once

#include <array>
#include <optional>

#include "../native/mechanisms.h"
#include "input.h"

// Only the lengths of these messages are checked, so any bytes must do.
namespace cipherloom::native {

// An honest run, which is too slow to repeat for each input.
struct Encapsulated {
  explicit Encapsulated(Mechanism kem)
      : kem(kem), keys(kem.generate(random)), capsule(kem.encapsulate(keys.public_key, random)) {}

  void use_damaged(Input& input) const {
    if (input.flag()) {
      const Bytes key = input.damage(keys.public_key);
      const bool is_same = kem.encapsulate(key, random).shared == capsule.shared;
      check(!kem.is_full || is_same == (key == keys.public_key),
            "a secret depends on the whole key");
      return;
    }
    const Bytes ciphertext = input.damage(capsule.ciphertext);
    const Bytes key = input.damage(keys.secret_key);
    const bool agrees = kem.decapsulate(ciphertext, key) == capsule.shared;
    if (key != keys.secret_key) return;
    check(ciphertext == capsule.ciphertext ? agrees : !agrees || !kem.is_full,
          "implicit rejection");
  }

  Bytes random = Bytes(Mechanism::kRandomBytes, 7);
  Mechanism kem;
  Mechanism::Keys keys;
  Mechanism::Capsule capsule;
};

inline void load_frodo_kem(Input& input) {
  static const std::array<Encapsulated, 3> runs{
      Encapsulated({640, true}), Encapsulated({640, false, true}), Encapsulated({976, true, true})};
  input.pick(runs).use_damaged(input);
}

inline void load_newhope_kem(Input& input) {
  static const std::array<Encapsulated, 4> runs{
      Encapsulated({512, true}), Encapsulated({512, false}), Encapsulated({1024, true}),
      Encapsulated({1024, false})};
  input.pick(runs).use_damaged(input);
}

inline void load_exchange(Input& input) {
  const KeyExchange exchange{input.flag()};
  const Bytes offer = exchange.offer(fixed_seed());
  const Bytes received = input.damage(offer);
  const auto [answer, key] = exchange.answer(received, Bytes(kSeedBytes, 9));
  const Bytes returned = input.damage(answer);
  const bool agrees = exchange.finish(returned, fixed_seed()) == key;
  check(agrees || received != offer || returned != answer, "an undamaged exchange agrees");
}

}  // namespace cipherloom::native

#pragma once

#include <array>
#include <vector>

#include "boundary.h"
#include "scheme.h"

namespace cipherloom::native {

// Every kind of trial and code, at the narrowest and the widest modulus.
inline void check_trials(double q, unsigned dropped) {
  using analysis::Kind;
  const std::array<double, 5> fields{16, q, 2, 0.6, 0.1};
  const std::array<uint8_t, kSeedBytes> seed{};
  std::array<double, 9> errors{};
  std::array<uint8_t, 9> wrong{};
  for (const Kind kind :
       {Kind::kLp, Kind::kGsw, Kind::kFrodoKem, Kind::kFrodoExchange, Kind::kNewHope, Kind::kBfv}) {
    for (const lwe::Method method : {lwe::Method::kDrum, lwe::Method::kRound}) {
      for (const double* factors : {&fields[2], static_cast<const double*>(nullptr)}) {
        run_trials(errors.data(), wrong.data(), errors.size(), seed.data(), 0, factors,
                   fields.data(), kind, 2, 4, 32767, method, dropped);
        const bool has_room = q > 0x1p40 && dropped < 20;
        for (const uint8_t flag : wrong) check(!has_room || flag == 0, "a trial decrypts");
      }
    }
  }
}

inline void check_exchanges() {
  const std::array<double, 5> fields{570, 2048, 2, 0.6, 0.1};
  const std::array<uint8_t, kSeedBytes> alice{1};
  const std::array<uint8_t, kSeedBytes> bob{2};
  std::array<uint8_t, 32> key{};
  std::array<uint8_t, 32> peer_key{};
  std::vector<uint8_t> offer(32 + 8 * 784);
  std::vector<uint8_t> answer(32 * 784 + 32);
  frodo_exchange_offer(offer.data(), alice.data(), fields.data(), 8, 1);
  frodo_exchange_answer(answer.data(), key.data(), offer.data(), bob.data(), fields.data(), 8, 1);
  frodo_exchange_finish(peer_key.data(), answer.data(), alice.data(), fields.data(), 8, 1);
  check(key == peer_key, "Frodo's keys agree");

  offer = std::vector<uint8_t>(1824);
  answer = std::vector<uint8_t>(2048);
  newhope_exchange_offer(offer.data(), alice.data());
  newhope_exchange_answer(answer.data(), key.data(), offer.data(), bob.data());
  newhope_exchange_finish(peer_key.data(), answer.data(), alice.data());
  check(key == peer_key, "NewHope's keys agree");
}

}  // namespace cipherloom::native

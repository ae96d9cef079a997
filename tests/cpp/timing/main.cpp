// Runs the core on marked secrets under Valgrind, for scripts/check-timing.mjs. An argument names
// a deliberate leak to run instead, which Valgrind must report.
#include <array>
#include <cstdio>
#include <string_view>

#include "other_schemes.h"
#include "rlwe.h"
#include "two_party.h"

namespace {

using namespace cipherloom::native;

// The bit has come through key generation and decryption, so they must keep the marks.
void leak(Scheme& bfv, std::string_view how) {
  Slots values(bfv.n);
  cipherloom::bfv_decrypt(values.data(), bfv.ring.get(), bfv.top, bfv.space.get(),
                          bfv.public_key.data(), bfv.secret.get());
  const auto bit = static_cast<size_t>(values[0] & 1);
  static std::array<volatile uint8_t, 2> table{};
  if (how == "leaky-address") table[bit] = 1;
  if (how == "leaky-branch") {
    if (bit == 0) std::puts("The bit is zero.");
  }
}

}  // namespace

int main(int count, char** arguments) {
  constexpr std::array<Shape, 3> kShapes{{
      {.degree = 32, .top_level = 10, .special_primes = 1, .digits = {1, 1}, .lowest_level = 2},
      {.degree = 64, .top_level = 5, .special_primes = 2, .digits = {2, 1}, .lowest_level = 2},
      {.degree = 2048, .top_level = 4, .special_primes = 0, .digits = {1, 2}, .lowest_level = 2},
  }};
  for (const Shape& shape : kShapes) {
    Scheme bfv(shape);
    watch_key_generation(bfv);
    if (count > 1) {
      leak(bfv, arguments[1]);
      return 0;
    }
    for (const double t : {65537.0, 0x3p36 + 1}) watch_bfv_and_ole(bfv, t, true);
    for (const double t : {2.0, 251.0, 0x1p30, 0x1p40}) watch_bfv_and_ole(bfv, t, false);
    watch_ckks(bfv);
    watch_program(bfv);
    watch_threshold(bfv);
  }
  watch_ring_gsw({0.0});
  watch_ring_gsw({3.0, 0.6, 0.2, 0.01});
  for (const double modulus : {257.0, 0x1p32, 0x1p50 - 27}) {
    watch_shares(modulus);
    watch_transfers(modulus);
    watch_lwe(modulus);
  }
  for (const Mechanism kem : std::array<Mechanism, 7>{{{640, true},
                                                       {976, false, true},
                                                       {1344, true, true},
                                                       {512, true},
                                                       {512, false},
                                                       {1024, true},
                                                       {1024, false}}}) {
    watch_kem(kem);
  }
  for (const bool is_frodo : {false, true}) watch_exchange({is_frodo});
  watch_paillier();
  std::printf("secrets reached %zu results, and no branch or address\n", secret_results);
}

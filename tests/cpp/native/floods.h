#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include "assembler.h"
#include "programs.h"
#include "scheme.h"

namespace cipherloom::native {

// Floods at level 3, whose 90 bits leave room for 61 of noise beside the plaintext modulus.
inline void check_flood(Scheme& bfv, unsigned bits) {
  constexpr size_t kLevel = 3;
  using enum Operation;
  Assembler assembler;
  size_t x = assembler.step(kInput, bfv.top, {{0, 0}});
  if (bfv.top > kLevel) x = assembler.step(kDropPrimes, kLevel, {{x, 0}});
  const size_t flooded = assembler.step(kFlood, kLevel, {{x, static_cast<double>(bits)}});
  assembler.step(kOutput, kLevel, {{flooded, 0}});

  const std::array<Slots, 2> values{bfv.random_slots(), bfv.random_slots()};
  const Bytes inputs = pack_inputs(bfv, values);
  const auto program = own<PreparedProgram>(program_create(assembler.code().data(), 0));
  const auto run = [&] {
    Words out = bfv.blank(kLevel);
    check(bfv_run_program(out.data(), program.get(), bfv.ring.get(), nullptr, 0,
                          bfv.public_key.data(), inputs.data(), bfv.seed().data(), bfv.space.get(),
                          bfv.auxiliary.get(), false),
          "input to flood");
    return out;
  };
  const Words first = run();
  const Words second = run();
  check(bfv.decrypt(first.data(), kLevel) == values[0], "flooded values");
  const size_t c1 = first.size() / 2;
  check(!std::equal(&first[c1], &first[c1 + bfv.n], &second[c1]), "fresh c1 after flooding");

  double width = std::ldexp(kPlainModulus, static_cast<int>(bits));
  for (size_t i = 0; i < kLevel; ++i) width /= bfv.ring->value.all_primes()[i].modulus().value();
  const double noise =
      bfv_measure_noise(bfv.ring.get(), kLevel, bfv.space.get(), first.data(), bfv.secret.get());
  // Narrower floods are below the precision of the measurement.
  if (bits >= 59) check(0.7 * width < noise && noise < 1.01 * width, "width of the flood");
}

}  // namespace cipherloom::native

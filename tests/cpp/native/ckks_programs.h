#pragma once

#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "assembler.h"
#include "scheme.h"

namespace cipherloom::native {

using Reals = std::vector<double>;

// The scales of inputs and weights both take two limbs, and their product three.
constexpr double kInputScale = 0x1p36;
constexpr double kWeightScale = 0x1p34;

inline Reals scaled(Reals values, double scale) {
  for (double& value : values) value *= scale;
  return values;
}

inline void append_encrypted(Bytes& inputs, Scheme& keys, EncoderHandle encoder,
                             const Reals& values) {
  Slots limbs(2 * keys.n);
  ckks_encode(limbs.data(), 2, encoder, values.data(), kInputScale);
  const Bytes mask_seed = keys.seed();
  Words x = keys.blank(keys.top);
  rlwe_encrypt_secret(x.data(), keys.ring.get(), keys.top, limbs.data(), 2, keys.secret.get(),
                      mask_seed.data(), keys.seed().data());
  const size_t start = inputs.size();
  inputs.resize(start + ciphertext_bytes(keys.ring->value, keys.top, true));
  ciphertext_pack(&inputs[start], keys.ring.get(), keys.top, x.data(), mask_seed.data());
}

// (weights * rotated x + bias) * y - 1, with y and the result truncated. Keys serve both schemes.
inline void check_ckks_program(Scheme& keys) {
  constexpr size_t kLevel = 3;
  const size_t slots = keys.n / 2;
  const size_t top = keys.top;
  std::array<Reals, 4> drawn;
  for (Reals& values : drawn) {
    values.resize(slots);
    for (double& value : values) value = std::uniform_real_distribution(-1.0, 1.0)(keys.random);
  }
  const auto& [x, y, weights, bias] = drawn;
  const double sum_scale = kInputScale * kWeightScale;
  const double dropped = keys.ring->value.all_primes()[top - 1].modulus().value();
  const double scale = sum_scale / dropped * kInputScale;

  using enum Operation;
  Assembler code;
  size_t z = code.step(kRotate, top, {{code.step(kInput, top, {{0, 0}}), 1}});
  z = code.step(kDotVectors, top, {{z, code.vector(scaled(weights, kWeightScale))}});
  z = code.step(kAddVector, top, {{z, code.vector(scaled(bias, sum_scale))}});
  z = code.step(kDropPrimes, top - 1, {{z, 0}});
  const size_t factor = code.step(kTruncate, top - 1, {{code.step(kInput, top, {{0, 1}}), 0}});
  z = code.step(kMultiply, top - 1, {{z, 0}, {factor, 0}});
  z = code.step(kAddScalar, top - 1, {{z, -scale}});
  if (top - 1 > kLevel) z = code.step(kTruncate, kLevel, {{z, 0}});
  code.step(kOutput, kLevel, {{z, 0}});

  const auto encoder = own<ckks::Encoder>(ckks_encoder_create(keys.n));
  const auto program = own<PreparedProgram>(program_create(code.code().data(), SIZE_MAX));
  Bytes inputs;
  for (const Reals& values : {x, y}) append_encrypted(inputs, keys, encoder.get(), values);
  // The second run uses the plaintexts that the first one kept.
  for (int round = 0; round < 2; ++round) {
    Words out = keys.blank(kLevel);
    check(ckks_run_program(out.data(), program.get(), keys.ring.get(), keys.key_handles.data(),
                           keys.key_handles.size(), nullptr, inputs.data(), keys.seed().data(),
                           encoder.get(), false),
          "CKKS program inputs");
    Reals values(slots + 2);
    ckks_decrypt(values.data(), keys.ring.get(), kLevel, encoder.get(), out.data(),
                 keys.secret.get(), scale);
    for (size_t i = 0; i < slots; ++i) {
      const double expected = (weights[i] * x[(i + 1) % slots] + bias[i]) * y[i] - 1;
      check(std::fabs(values[i] - expected) < 1e-5, "CKKS program result");
    }
  }
}

}  // namespace cipherloom::native

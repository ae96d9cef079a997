#pragma once

#include <algorithm>
#include <vector>

#include "assembler.h"
#include "scheme.h"

namespace cipherloom::native {

constexpr int32_t kTerms = 10;  // More than one lazy sum takes.
constexpr int32_t kScalar = -12345;
constexpr size_t kOutputLevel = 2;

// Sums of ten weighted and ten scaled rotations, a product and additions. Output 0 is the result,
// and output 1 the same masked by the last vector.
inline std::vector<double> assemble(size_t top, const std::vector<Slots>& vectors) {
  Assembler program;
  using enum Operation;
  const size_t x = program.step(kInput, top, {{0, 0}});
  const size_t y = program.step(kInput, top, {{0, 1}});
  const std::array<size_t, 3> rotated{x, program.step(kRotate, top, {{x, 1}}),
                                      program.step(kRotate, top, {{x, 2}})};
  program.step(kRotate, top, {{x, 1}});  // Hoisted, and never read.
  std::vector<Term> terms(kTerms);
  for (size_t k = 0; k < terms.size(); ++k) terms[k] = {rotated[k % 3], static_cast<double>(k)};
  const size_t weighted = program.step(kDotVectors, top, terms);
  const size_t scaled = program.step(kDotScalars, top, terms);
  size_t z = program.step(kMultiply, top, {{scaled, 0}, {y, 0}});
  z = program.step(kAdd, top, {{z, 0}, {weighted, 0}});
  z = program.step(kAddVector, top, {{z, 0}});
  z = program.step(kAddScalar, top, {{z, kScalar}});
  z = program.step(kDropPrimes, kOutputLevel, {{z, 0}});
  program.step(kOutput, kOutputLevel, {{z, 0}});
  program.step(kOutput, kOutputLevel, {{program.step(kMask, kOutputLevel, {{z, kTerms}}), 1}});
  for (const Slots& vector : vectors) program.vector({vector.begin(), vector.end()});
  std::vector<double> code = program.code();
  code[4] = -1;  // The first input's source, which a service file may set to anything.
  return code;
}

inline Bytes pack_inputs(Scheme& bfv, const std::array<Slots, 2>& values) {
  const size_t size = ciphertext_bytes(bfv.ring->value, bfv.top, true);
  Bytes inputs(values.size() * size);
  for (size_t k = 0; k < values.size(); ++k) {
    const Bytes mask_seed = bfv.seed();
    ciphertext_pack(&inputs[k * size], bfv.ring.get(), bfv.top,
                    bfv.encrypt(values[k], bfv.top, mask_seed).data(), mask_seed.data());
  }
  return inputs;
}

// Decrypts through compression, with nearly all the bits kept.
inline Slots open_output(const Scheme& bfv, const uint32_t* rows) {
  constexpr unsigned kBodyBits = 41;
  constexpr unsigned kMaskBits = 120;
  Bytes bytes(bfv.n * (kBodyBits + kMaskBits) / 8);
  ciphertext_compress(bytes.data(), bfv.ring.get(), kOutputLevel, rows, kBodyBits, kMaskBits);
  Words x = bfv.blank(kOutputLevel);
  ciphertext_decompress(x.data(), bfv.ring.get(), kOutputLevel, bytes.data(), kBodyBits, kMaskBits);
  return bfv.decrypt(x.data(), kOutputLevel);
}

inline void check_program(Scheme& bfv, size_t spare_bytes) {
  const std::array<Slots, 2> values{bfv.random_slots(), bfv.random_slots()};
  std::vector<Slots> vectors(kTerms);
  for (Slots& vector : vectors) vector = bfv.random_slots();
  // The odd slots form one group.
  vectors.push_back(bfv.slots([](size_t i) { return static_cast<int64_t>(i % 2); }));
  const Slots expected = bfv.slots([&](size_t i) {
    int64_t total = vectors[0][i] + kScalar;
    for (size_t k = 0; k < kTerms; ++k) {
      total += values[0][bfv.cycled(i, k % 3)] *
               (vectors[k][i] + static_cast<int64_t>(k) * values[1][i]);
    }
    return total;
  });

  const auto program =
      own<PreparedProgram>(program_create(assemble(bfv.top, vectors).data(), spare_bytes));
  Bytes inputs = pack_inputs(bfv, values);
  Words outputs(2 * bfv.blank(kOutputLevel).size());
  const auto run = [&] {
    return bfv_run_program(outputs.data(), program.get(), bfv.ring.get(), bfv.key_handles.data(),
                           bfv.key_handles.size(), nullptr, inputs.data(), bfv.seed().data(),
                           bfv.space.get(), bfv.auxiliary.get(), false);
  };
  // The second run uses the plaintexts that the first one kept.
  for (int round = 0; round < 2; ++round) {
    check(run(), "program inputs");
    check(open_output(bfv, outputs.data()) == expected, "program result");
    const Slots masked = open_output(bfv, &outputs[outputs.size() / 2]);
    int64_t group_mask = 0;
    for (size_t i = 1; i < bfv.n; i += 2) group_mask += masked[i] - expected[i];
    check(masked != expected && wrap(group_mask) == 0, "masked result");
  }
  std::fill_n(&inputs[inputs.size() / 2], 4, 0xFF);
  check(!run(), "malformed program input");
}

}  // namespace cipherloom::native

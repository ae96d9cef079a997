#pragma once

#include <array>
#include <vector>

#include "../native/programs.h"
#include "../native/ring_gsw.h"
#include "secrets.h"

// Ciphertexts stay marked as secret unless a loader reads them, which asks more than is needed.
namespace cipherloom::native {

inline void watch_key_generation(Scheme& bfv) {
  const RingHandle ring = bfv.ring.get();
  const Bytes seed = secret_seed();
  secret_is_within(own<Embedding>(embedding_create(bfv.n)).get(), seed.data(), 100);
  bfv.secret = own<SecretKey>(secret_key_create(ring, seed.data()));
  public_key_generate(bfv.public_key.data(), ring, bfv.secret.get(), bfv.seed().data(),
                      secret_seed().data());
  publish(bfv.public_key, "public key");
  for (const uint32_t element : {kRelinearization, 3U}) {
    Bytes key(kSeedBytes +
              ring->value.digit_count(bfv.top) * packed_bytes(ring->value.all_primes()));
    switching_key_generate(key.data(), ring, bfv.secret.get(), element, bfv.seed().data(),
                           secret_seed().data());
    expect_secret(key, "switching key");
  }
  // Saved secret keys have a checksum, and some seeds are hashed.
  expect_secret(Words{checksum(0, seed.data(), seed.size(), true)}, "checksum");
  Bytes hash(32);
  hash_bytes(hash.data(), seed.data(), seed.size());
  expect_secret(hash, "hash");
}

// BFV in one plaintext space, and oblivious linear evaluation on top of it.
inline void watch_bfv_and_ole(Scheme& bfv, double t, bool slots) {
  const RingHandle ring = bfv.ring.get();
  const size_t top = bfv.top;
  const auto space = own<bfv::PlainSpace>(bfv_space_create(t, bfv.n, slots));
  const size_t limb_count = space->value.limb_count();
  std::vector<double> values(bfv.n);
  ole_sample_values(values.data(), bfv.n, t, secret_seed().data());
  Slots mask(3 * bfv.n);
  ole_sample_mask(mask.data(), bfv.n, 70, secret_seed().data());
  Slots plain(limb_count * bfv.n);
  ole_encode(plain.data(), space.get(), values.data(), bfv.n, t, mask.data(), 3);
  bfv_encode(plain.data(), space.get());
  expect_secret(plain, "encoding");

  Words x = bfv.blank(top);
  Words y = bfv.blank(top);
  bfv_encrypt_secret(x.data(), ring, top, space.get(), plain.data(), bfv.secret.get(),
                     bfv.seed().data(), secret_seed().data());
  publish(x, "secret-key encryption");
  bfv_encrypt_public(y.data(), ring, top, space.get(), plain.data(), bfv.public_key.data(),
                     secret_seed().data());
  expect_secret(y, "public-key encryption");
  ciphertext_multiply_plain(y.data(), ring, top, x.data(), plain.data(), limb_count);
  bfv_add_plain(y.data(), ring, top, space.get(), plain.data());
  expect_secret(y, "secret weights");
  Words flooded = bfv.blank(top);
  ciphertext_flood(flooded.data(), ring, y.data(), bfv.public_key.data(), 61, secret_seed().data());
  for (const unsigned bits : {50U, 100U}) {
    Bytes bytes(bfv.n / 4 * bits);
    ciphertext_compress(bytes.data(), ring, top, flooded.data(), bits, bits);
    expect_secret(bytes, "flooded reply");
  }
  rlwe_encrypt_public(y.data(), ring, top, bfv.public_key.data(), nullptr, 0, secret_seed().data());
  Bytes reply(bfv.n / 8 * 100);
  ole_reply(reply.data(), ring, top, space.get(), x.data(), plain.data(), plain.data(), y.data(),
            top, 45, 55);
  expect_secret(reply, "OLE reply");

  bfv_decrypt(plain.data(), ring, top, space.get(), x.data(), bfv.secret.get());
  expect_secret(plain, "decryption");
  expect_secret(std::vector{bfv_measure_noise(ring, top, space.get(), x.data(), bfv.secret.get())},
                "noise");
  const Words primes = find_primes(3, bfv.n);
  Words digits = secret(Words(primes.size() * bfv.n));
  ole_mixed_radix(digits.data(), bfv.n, primes.data(), primes.size());
  ole_join(values.data(), digits.data(), bfv.n, primes.data(), primes.size(), t);
  expect_secret(values, "OLE outputs");
}

inline void watch_ckks(Scheme& keys) {
  const RingHandle ring = keys.ring.get();
  const auto encoder = own<ckks::Encoder>(ckks_encoder_create(keys.n));
  std::vector<double> values = secret(std::vector<double>(keys.n / 2 + 2, 0.5));
  Slots limbs(2 * keys.n);
  ckks_encode(limbs.data(), 2, encoder.get(), values.data(), 0x1p40);
  expect_secret(limbs, "CKKS encoding");
  Words x = keys.blank(keys.top);
  rlwe_encrypt_public(x.data(), ring, keys.top, keys.public_key.data(), limbs.data(), 2,
                      secret_seed().data());
  ckks_add_plain(x.data(), ring, keys.top, limbs.data(), 2);
  expect_secret(x, "CKKS public-key encryption");
  rlwe_encrypt_secret(x.data(), ring, keys.top, limbs.data(), 2, keys.secret.get(),
                      keys.seed().data(), secret_seed().data());
  publish(x, "CKKS secret-key encryption");
  ckks_decrypt(values.data(), ring, keys.top, encoder.get(), x.data(), keys.secret.get(), 0x1p40);
  expect_secret(values, "CKKS decryption");
  expect_secret(std::vector{first_phase_fraction(ring, keys.top, x.data(), keys.secret.get())},
                "first phase");
}

// The masks and the flood of a server's program.
inline void watch_program(Scheme& bfv) {
  using enum Operation;
  Assembler code;
  size_t x = code.step(kInput, bfv.top, {{0, 0}});
  x = code.step(kMask, bfv.top, {{x, code.vector({1, 1, 0, 2, 2, 2})}});
  x = code.step(kFlood, bfv.top, {{x, 61}});
  code.step(kOutput, 2, {{code.step(kDropPrimes, 2, {{x, 0}}), 0}});
  const Bytes request(ciphertext_bytes(bfv.ring->value, bfv.top, true));
  Words out = bfv.blank(2);
  bfv_run_program(out.data(), own<PreparedProgram>(program_create(code.code().data(), 0)).get(),
                  bfv.ring.get(), nullptr, 0, bfv.public_key.data(), request.data(),
                  secret_seed().data(), bfv.space.get(), bfv.auxiliary.get(), false);
  expect_secret(out, "masked and flooded output");
}

inline void watch_threshold(Scheme& bfv) {
  const RingHandle ring = bfv.ring.get();
  const auto ephemeral = own<SecretKey>(secret_key_create(ring, secret_seed().data()));
  Words bodies(ring->value.digit_count(bfv.top) * ring->value.all_primes().size() * bfv.n);
  Words sums(2 * bodies.size());
  relinearization_start(sums.data(), ring, bfv.secret.get(), ephemeral.get(), bfv.seed().data(),
                        secret_seed().data());
  publish(sums, "first round");
  relinearization_finish(bodies.data(), ring, bfv.secret.get(), ephemeral.get(), sums.data(),
                         secret_seed().data());
  expect_secret(bodies, "second round");

  Words key(bfv.top * bfv.n);
  Words dealt(3 * key.size());
  threshold_deal(dealt.data(), ring, bfv.secret.get(), 2, 3, secret_seed().data());
  polynomial_add_secret(key.data(), ring, bfv.top, dealt.data());
  expect_secret(key, "Shamir share");
  constexpr std::array<uint32_t, 2> kMembers{0, 2};
  Words share(key.size());
  threshold_share(share.data(), ring, bfv.top, bfv.public_key.data(), key.data(), 0,
                  kMembers.data(), kMembers.size(), 60, secret_seed().data());
  threshold_pad(share.data(), ring, bfv.top, secret_seed().data(), true);
  expect_secret(share, "decryption share");
}

inline void watch_ring_gsw(const std::vector<double>& noise) {
  constexpr gsw::Gadget kGadget{.base_bits = 7, .digits = 6, .skipped_bits = 11};
  constexpr size_t kRows = 2 * size_t{kGadget.digits};
  RingGsw scheme(kGadget, noise);
  const RingHandle ring = scheme.ring.get();
  const auto key = own<SecretKey>(ring_gsw_secret_create(ring, noise.data(), secret_seed().data()));
  const Slots message = secret(Slots(2 * RingGsw::kDegree));
  Words row(RingGsw::kRowWords);
  rlwe_encrypt_secret(row.data(), ring, ring->value.top_level(), message.data(), 2, key.get(),
                      scheme.seeds(1).data(), secret_seed().data());
  publish(row, "query");
  Words x(kRows * row.size());
  ring_gsw_encrypt_public(x.data(), ring, &kGadget, kRows, message.data(), noise.data(), row.data(),
                          secret_seed().data());
  ring_gsw_add_message(x.data(), ring, &kGadget, kRows, message.data());
  expect_secret(x, "ring-GSW public-key encryption");
  ring_gsw_encrypt_secret(x.data(), ring, &kGadget, kRows, message.data(), noise.data(), key.get(),
                          scheme.seeds(kRows).data(), secret_seed().data());
  publish(x, "ring-GSW secret-key encryption");
  std::vector<double> values(RingGsw::kDegree + 2);
  ring_gsw_decrypt(values.data(), ring, &kGadget, x.data(), key.get());
  expect_secret(values, "ring-GSW decryption");
}

}  // namespace cipherloom::native

#pragma once

#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "../native/ring_gsw.h"
#include "../native/scheme.h"
#include "input.h"

// Ring elements from outside: ciphertexts, keys, replies and the polynomials of joint keys.
namespace cipherloom::native {

// Long chains of primes are slow, and libFuzzer favours the bytes 0 and 255.
constexpr uint8_t kRareByte = 0x5A;

// A ring that a service file could name, by `checkUsableRing`, but of a small degree.
inline Scheme make_scheme(Input& input) {
  Shape shape{.degree = 32,
              .top_level = input.between(1, 4),
              .special_primes = input.between(0, 3),
              .digits = {1, 1},
              .lowest_level = 1};
  if (input.byte() == kRareByte) shape.top_level = input.between(5, 64 - shape.special_primes);
  if (input.flag()) {
    shape.digits.primes_per_group = input.between(1, 255);
  } else {
    shape.digits.digits_per_group = input.between(1, 6);
  }
  Words unused{193, 257, 12289, 786433, 7340033, 94904321, 469762049};
  Words narrow(input.between(0, std::min(unused.size(), shape.top_level + shape.special_primes)));
  for (uint32_t& prime : narrow) {
    prime = input.pick(unused);
    std::erase(unused, prime);
  }
  return Scheme(shape, narrow);
}

// Most inputs take a ready scheme, since making keys takes longer than using them.
inline Scheme& pick_scheme(Input& input) {
  static std::array<Scheme, 5> ready{Scheme({32, 3, 1, {1, 1}, 1}), Scheme({32, 2, 0, {1, 3}, 1}),
                                     Scheme({64, 5, 2, {2, 1}, 1}), Scheme({32, 10, 1, {1, 1}, 1}),
                                     Scheme({32, 4, 1, {1, 1}, 1}, {193, 12289, 786433, 94904321})};
  static std::optional<Scheme> made;
  Scheme& scheme = input.between(0, 3) == 3 ? made.emplace(make_scheme(input)) : input.pick(ready);
  scheme.random = std::mt19937();  // So that an input replays.
  return scheme;
}

inline Bytes valid_ciphertext(Scheme& bfv, size_t level, bool seeded) {
  Bytes bytes(ciphertext_bytes(bfv.ring->value, level, seeded));
  ciphertext_pack(bytes.data(), bfv.ring.get(), level,
                  bfv.encrypt(bfv.random_slots(), level, fixed_seed()).data(),
                  seeded ? fixed_seed().data() : nullptr);
  return bytes;
}

// What every kernel assumes of its operands.
inline void check_reduced(const Scheme& bfv, const Words& x, size_t level) {
  for (size_t i = 0; i < x.size(); ++i) {
    check(x[i] < bfv.ring->value.all_primes()[i / bfv.n % level].modulus().value(),
          "a residue's range");
  }
}

inline void decrypt_every_way(Scheme& bfv, const Words& x, size_t level) {
  const RingHandle ring = bfv.ring.get();
  check_reduced(bfv, x, level);
  Slots values(bfv.n);
  bfv_decrypt(values.data(), ring, level, bfv.space.get(), x.data(), bfv.secret.get());
  for (const int32_t value : values) check(value == wrap(value), "a decrypted value's range");
  bfv_measure_noise(ring, level, bfv.space.get(), x.data(), bfv.secret.get());
  std::vector<double> reals(bfv.n / 2 + 2);
  ckks_decrypt(reals.data(), ring, level, own<ckks::Encoder>(ckks_encoder_create(bfv.n)).get(),
               x.data(), bfv.secret.get(), 0x1p30);
}

inline void use_ciphertext(Input& input, Scheme& bfv, const Words& x, size_t level,
                           const Handle<SwitchingKey>* key) {
  const RingHandle ring = bfv.ring.get();
  check_reduced(bfv, x, level);
  const size_t lower = input.between(1, level);
  Words out = x;
  switch (input.between(0, 5)) {
    case 0:
      bfv_multiply(out.data(), ring, level, bfv.space.get(), bfv.auxiliary.get(), x.data(),
                   x.data(), key);
      break;
    case 1:
      level = lower;
      out = bfv.blank(lower);
      ckks_multiply(out.data(), ring, x.size() / (2 * bfv.n), lower, x.data(), x.data(), key);
      break;
    case 2:
      if (!key->value.automorphism()) break;  // No rotation asks for the relinearization key.
      ciphertext_rotate(out.data(), ring, level, x.data(), &key, 1);
      break;
    case 3:
      if (lower == level) break;
      out = bfv.blank(lower);
      ciphertext_switch_modulus(out.data(), ring, level, x.data(), lower);
      level = lower;
      break;
    case 4:
      ciphertext_multiply_plain(out.data(), ring, level, x.data(), bfv.random_slots().data(), 1);
      ciphertext_add(out.data(), ring, level, x.data(), input.flag());
      break;
    default:
      ciphertext_measure_norm(ring, own<Embedding>(embedding_create(bfv.n)).get(), level, x.data());
  }
  decrypt_every_way(bfv, out, level);
}

// Public keys are read as ciphertexts at the top level.
inline void load_ciphertext(Input& input) {
  Scheme& bfv = pick_scheme(input);
  const size_t level = input.between(1, bfv.top);
  const bool seeded = input.flag();
  const Bytes bytes = input.damage(valid_ciphertext(bfv, level, seeded));
  Words x = bfv.blank(level);
  if (!ciphertext_unpack(x.data(), bfv.ring.get(), level, bytes.data(), seeded)) return;
  Bytes again(bytes.size());
  ciphertext_pack(again.data(), bfv.ring.get(), level, x.data(),
                  seeded ? &bytes[bytes.size() - kSeedBytes] : nullptr);
  check(again == bytes, "a ciphertext has one encoding");
  use_ciphertext(input, bfv, x, level, input.pick(bfv.key_handles));
  if (level < bfv.top) return;
  Words flooded = bfv.blank(level);
  ciphertext_flood(flooded.data(), bfv.ring.get(), x.data(), x.data(), 40, fixed_seed().data());
  decrypt_every_way(bfv, flooded, level);
}

inline void load_switching_key(Input& input) {
  Scheme& bfv = pick_scheme(input);
  const auto element = 2 * input.between<uint32_t>(0, bfv.n - 1) + 1;
  const bool seeded = !input.flag();
  Bytes bytes = bfv.key_bytes(element);
  if (!seeded) {
    const Bytes bodies(bytes.begin() + kSeedBytes, bytes.end());
    bytes = bodies;
    bytes.insert(bytes.end(), bodies.begin(), bodies.end());
  }
  Object* key = switching_key_create(bfv.ring.get(), element, input.damage(bytes).data(), seeded);
  if (key == nullptr) return;
  const size_t level = input.between(1, bfv.top);
  use_ciphertext(input, bfv, bfv.encrypt(bfv.random_slots(), level, fixed_seed()), level,
                 own<SwitchingKey>(key).get());
}

inline void load_reply(Input& input) {
  Scheme& bfv = pick_scheme(input);
  const size_t level = input.between(1, bfv.top);
  const KeptBits bits{input.between<unsigned>(1, 120), input.between<unsigned>(1, 120)};
  Words x = bfv.encrypt(bfv.random_slots(), level, fixed_seed());
  Bytes bytes(bfv.n / 8 * (bits[0] + bits[1]));
  ciphertext_compress(bytes.data(), bfv.ring.get(), level, x.data(), bits[0], bits[1]);
  ciphertext_decompress(x.data(), bfv.ring.get(), level, input.damage(bytes).data(), bits[0],
                        bits[1]);
  decrypt_every_way(bfv, x, level);
}

// A round of relinearization, a dealt share of any words, and a decryption share.
inline void load_joint_polynomials(Input& input) {
  Scheme& bfv = pick_scheme(input);
  const RingHandle ring = bfv.ring.get();
  const size_t level = ring->value.all_primes().size();
  const size_t count = 2 * ring->value.digit_count(bfv.top);
  Words sums(count * level * bfv.n);
  relinearization_start(sums.data(), ring, bfv.secret.get(), bfv.secret.get(), fixed_seed().data(),
                        fixed_seed().data());
  Bytes bytes(count * packed_bytes(ring->value.all_primes()));
  polynomials_pack(bytes.data(), ring, level, count, sums.data());
  if (!polynomials_add_packed(sums.data(), ring, level, count, input.damage(bytes).data())) return;
  check_reduced(bfv, sums, level);
  Words bodies(sums.size() / 2);
  relinearization_finish(bodies.data(), ring, bfv.secret.get(), bfv.secret.get(), sums.data(),
                         fixed_seed().data());
  check_reduced(bfv, bodies, level);

  Words key(bfv.top * bfv.n);
  polynomial_add_secret(key.data(), ring, bfv.top, input.damage(key).data());
  check_reduced(bfv, key, bfv.top);
  constexpr std::array<uint32_t, 2> kMembers{0, 2};
  Words share(key.size());
  threshold_share(share.data(), ring, bfv.top, bfv.public_key.data(), key.data(), 2,
                  kMembers.data(), kMembers.size(), 40, fixed_seed().data());
  check_reduced(bfv, share, bfv.top);
}

// The sender's answer to any request under any public key, and the receiver's reading of any reply.
inline void load_ole(Input& input) {
  constexpr std::array<double, 6> kModuli{65537, 0x3p36 + 1, 2, 251, 0x1p30, 0x1p40};
  Scheme& bfv = pick_scheme(input);
  const RingHandle ring = bfv.ring.get();
  const size_t choice = input.between(0, kModuli.size() - 1);
  const double t = kModuli[choice];
  const auto space = own<bfv::PlainSpace>(bfv_space_create(t, bfv.n, choice < 2));
  const size_t level = input.between(1, bfv.top);
  const KeptBits bits{input.between<unsigned>(1, 56), input.between<unsigned>(1, 56)};
  Words x = bfv.blank(level);
  Words key = bfv.blank(bfv.top);
  if (!ciphertext_unpack(x.data(), ring, level,
                         input.damage(valid_ciphertext(bfv, level, true)).data(), true))
    return;
  if (!ciphertext_unpack(key.data(), ring, bfv.top,
                         input.damage(valid_ciphertext(bfv, bfv.top, true)).data(), true))
    return;
  Words zero = bfv.blank(bfv.top);
  rlwe_encrypt_public(zero.data(), ring, bfv.top, key.data(), nullptr, 0, fixed_seed().data());
  std::vector<double> values(bfv.n);
  ole_sample_values(values.data(), bfv.n, t, fixed_seed().data());
  Slots limbs(space->value.limb_count() * bfv.n);
  ole_encode(limbs.data(), space.get(), values.data(), bfv.n, t, nullptr, 0);
  Bytes reply(bfv.n / 8 * (bits[0] + bits[1]));
  ole_reply(reply.data(), ring, level, space.get(), x.data(), limbs.data(), limbs.data(),
            zero.data(), bfv.top, bits[0], bits[1]);

  ciphertext_decompress(x.data(), ring, level, input.damage(reply).data(), bits[0], bits[1]);
  bfv_decrypt(limbs.data(), ring, level, space.get(), x.data(), bfv.secret.get());
  Words digits(limbs.begin(), limbs.end());
  const Words radices(space->value.limb_count(), static_cast<uint32_t>(std::min(t, 0x1p30)));
  ole_join(values.data(), digits.data(), bfv.n, radices.data(), radices.size(), t);
  for (const double value : values) check(0 <= value && value < t, "an OLE output's range");
}

inline void load_ring_gsw(Input& input) {
  constexpr std::array<gsw::Gadget, 4> kGadgets{{{13, 5, 0}, {7, 6, 11}, {4, 14, 0}, {1, 53, 0}}};
  const gsw::Gadget gadget = input.pick(kGadgets);
  RingGsw scheme(gadget, {0.0});
  const RingHandle ring = scheme.ring.get();
  const size_t rows = 2 * size_t{gadget.digits};
  Words matrix = scheme.encrypt(gadget, rows, {1});
  const size_t row_bytes = ciphertext_bytes(ring->value, gsw::kLevel, false);
  Bytes bytes(rows * row_bytes);
  polynomials_pack(bytes.data(), ring, gsw::kLevel, 2 * rows, matrix.data());
  bytes = input.damage(bytes);
  for (size_t row = 0; row < rows; ++row) {
    if (!ciphertext_unpack(&matrix[row * RingGsw::kRowWords], ring, gsw::kLevel,
                           &bytes[row * row_bytes], false))
      return;
  }
  std::vector<double> values(RingGsw::kDegree + 2);
  ring_gsw_decrypt(values.data(), ring, &gadget, matrix.data(), scheme.secret.get());
  Words x(RingGsw::kRowWords);
  ring_gsw_external_product(x.data(), ring, &gadget, matrix.data(), matrix.data());
  Words chosen(x.size());
  ring_gsw_select(chosen.data(), ring, &gadget, matrix.data(), x.data(), matrix.data());
  ring_gsw_decrypt(values.data(), ring, &RingGsw::kVector, chosen.data(), scheme.secret.get());

  // The first row serves as a lookup's query too.
  Bytes key_bytes(kSeedBytes +
                  ring->value.digit_count(gsw::kLevel) * packed_bytes(ring->value.all_primes()));
  Object* loaded =
      switching_key_create(ring, RingGsw::kDegree + 1, input.damage(key_bytes).data(), true);
  if (loaded == nullptr) return;
  const auto key = own<SwitchingKey>(loaded);
  const Handle<SwitchingKey>* handle = key.get();
  Words expanded(4 * x.size());
  query_expand(expanded.data(), ring, matrix.data(), 2, &handle, 1);
  query_complete_matrix(expanded.data(), ring, 2, handle);
}

}  // namespace cipherloom::native

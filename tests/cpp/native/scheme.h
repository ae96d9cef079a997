#pragma once

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <random>
#include <vector>

#include "boundary.h"
#include "math/bit_packing.h"

// Every buffer has exactly the size that the boundary states, so that any overrun is seen.
namespace cipherloom::native {

using Bytes = std::vector<uint8_t>;
using Words = std::vector<uint32_t>;
using Slots = std::vector<int32_t>;

constexpr int32_t kPlainModulus = 65537;

inline void check(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "Wrong: %s\n", what);
  std::exit(EXIT_FAILURE);
}

inline int32_t wrap(int64_t x) {
  const int64_t half = kPlainModulus / 2;
  return static_cast<int32_t>(((x + half) % kPlainModulus + kPlainModulus) % kPlainModulus - half);
}

struct Destroy {
  void operator()(Object* object) const { destroy(object); }
};
template <typename Value>
using Owned = std::unique_ptr<Handle<Value>, Destroy>;

template <typename Value>
Owned<Value> own(Object* object) {
  check(object != nullptr, "an object was refused");
  return Owned<Value>(static_cast<Handle<Value>*>(object));
}

struct Shape {
  size_t degree;
  size_t top_level;
  size_t special_primes;
  DigitShape digits;
  // The lowest level whose digits leave room for a product.
  size_t lowest_level;
};

// The largest primes below 2^30 that are 1 modulo twice the degree.
inline Words find_primes(size_t count, size_t degree) {
  const auto step = static_cast<uint32_t>(2 * degree);
  Words primes;
  for (uint32_t n = (1U << 30) + 1 - step; primes.size() < count; n -= step) {
    uint32_t divisor = 3;
    while (divisor * divisor <= n && n % divisor != 0) divisor += 2;
    if (divisor * divisor > n) primes.push_back(n);
  }
  return primes;
}

// Slot-encoded BFV with its keys.
struct Scheme {
  // Any narrow primes replace the ring's first ones.
  explicit Scheme(const Shape& shape, const Words& narrow_primes = {})
      : n(shape.degree), top(shape.top_level) {
    const size_t count = top + shape.special_primes;
    Words primes = find_primes(count + top, n);
    std::ranges::copy(narrow_primes, primes.begin());
    ring = own<Ring>(ring_create(n, primes.data(), count, top, shape.digits.primes_per_group,
                                 shape.digits.digits_per_group));
    auxiliary = own<Ring>(ring_create(n, &primes[count], top, top, 1, 1));
    space = own<bfv::PlainSpace>(bfv_space_create(kPlainModulus, n, true));
    secret = own<SecretKey>(secret_key_create(ring.get(), seed().data()));
    public_key = blank(top);
    public_key_generate(public_key.data(), ring.get(), secret.get(), seed().data(), seed().data());
    for (const uint32_t element : {kRelinearization, 3U, 9U}) {
      key_handles.push_back(keys.emplace_back(make_key(element)).get());
    }
  }

  Bytes seed() {
    Bytes bytes(kSeedBytes);
    for (uint8_t& byte : bytes) byte = static_cast<uint8_t>(random());
    return bytes;
  }

  template <typename Formula>
  [[nodiscard]] Slots slots(Formula formula) const {
    Slots values(n);
    for (size_t i = 0; i < n; ++i) values[i] = wrap(formula(i));
    return values;
  }

  Slots random_slots() {
    return slots([this](size_t) { return static_cast<int64_t>(random()); });
  }

  // Where slot i comes from when each half cycles left.
  [[nodiscard]] size_t cycled(size_t i, size_t steps) const {
    return i - i % (n / 2) + (i + steps) % (n / 2);
  }

  [[nodiscard]] Words blank(size_t level) const { return Words(2 * level * n); }

  [[nodiscard]] Slots encode(Slots values) const {
    bfv_encode(values.data(), space.get());
    return values;
  }

  Words encrypt(const Slots& values, size_t level, const Bytes& mask_seed) {
    Words out = blank(level);
    bfv_encrypt_secret(out.data(), ring.get(), level, space.get(), encode(values).data(),
                       secret.get(), mask_seed.data(), seed().data());
    return out;
  }

  Slots decrypt(const uint32_t* x, size_t level) const {
    Slots values(n);
    check(bfv_decrypt(values.data(), ring.get(), level, space.get(), x, secret.get()), "noise");
    return values;
  }

  Bytes key_bytes(uint32_t element) {
    Bytes bytes(kSeedBytes + ring->value.digit_count(top) * packed_bytes(ring->value.all_primes()));
    switching_key_generate(bytes.data(), ring.get(), secret.get(), element, seed().data(),
                           seed().data());
    return bytes;
  }

  Owned<SwitchingKey> make_key(uint32_t element) {
    return own<SwitchingKey>(
        switching_key_create(ring.get(), element, key_bytes(element).data(), true));
  }

  size_t n;
  size_t top;
  std::mt19937 random;
  Owned<Ring> ring;
  Owned<Ring> auxiliary;
  Owned<bfv::PlainSpace> space;
  Owned<SecretKey> secret;
  Words public_key;
  // For relinearization, and for rotation by one and by two.
  std::vector<Owned<SwitchingKey>> keys;
  std::vector<const Handle<SwitchingKey>*> key_handles;
};

}  // namespace cipherloom::native

#pragma once

#include <array>

#include "scheme.h"
#include "whole_boundary.h"

// The key encapsulations and exchanges, with the lengths of their byte strings.
namespace cipherloom::native {

struct Mechanism {
  // FrodoKEM has n = 640, 976 or 1344, and NewHope 512 or 1024.
  size_t n;
  // Salted, for FrodoKEM, and secure against chosen ciphertexts, for NewHope.
  bool is_full;
  bool aes = false;

  [[nodiscard]] bool is_frodo() const { return n != 512 && n != 1024; }
  [[nodiscard]] size_t shared_bytes() const {
    if (n == 640) return 16;
    return n == 976 ? 24 : 32;
  }
  [[nodiscard]] size_t entry_bits() const { return n == 640 ? 15 : 16; }
  [[nodiscard]] size_t public_bytes() const {
    return is_frodo() ? 16 + n * entry_bits() : n * 14 / 8 + 32;
  }
  [[nodiscard]] size_t secret_bytes() const {
    if (is_frodo()) return 2 * shared_bytes() + public_bytes() + 16 * n;
    return n * 14 / 8 + (is_full ? public_bytes() + 64 : 0);
  }
  [[nodiscard]] size_t ciphertext_bytes() const {
    if (is_frodo()) return (n + 8) * entry_bits() + (is_full ? 2 * shared_bytes() : 0);
    return n * 17 / 8 + (is_full ? 32 : 0);
  }
  // Enough for any of them.
  static constexpr size_t kRandomBytes = 112;

  struct Keys {
    Bytes public_key, secret_key;
  };
  struct Capsule {
    Bytes ciphertext, shared;
  };

  [[nodiscard]] Keys generate(const Bytes& random) const {
    Keys keys{Bytes(public_bytes()), Bytes(secret_bytes())};
    if (is_frodo()) {
      frodo_keygen(keys.public_key.data(), keys.secret_key.data(), random.data(), n, aes, is_full);
    } else {
      newhope_keygen(keys.public_key.data(), keys.secret_key.data(), random.data(), n, is_full);
    }
    return keys;
  }

  [[nodiscard]] Capsule encapsulate(const Bytes& key, const Bytes& random) const {
    Capsule out{Bytes(ciphertext_bytes()), Bytes(shared_bytes())};
    if (is_frodo()) {
      frodo_encapsulate(out.ciphertext.data(), out.shared.data(), key.data(), random.data(), n, aes,
                        is_full);
    } else {
      newhope_encapsulate(out.ciphertext.data(), out.shared.data(), key.data(), random.data(), n,
                          is_full);
    }
    return out;
  }

  [[nodiscard]] Bytes decapsulate(const Bytes& ciphertext, const Bytes& key) const {
    Bytes shared(shared_bytes());
    if (is_frodo()) {
      frodo_decapsulate(shared.data(), ciphertext.data(), key.data(), n, aes, is_full);
    } else {
      newhope_decapsulate(shared.data(), ciphertext.data(), key.data(), n, is_full);
    }
    return shared;
  }
};

// NewHope's exchange, or Frodo's at n = 20 and q = 2^15, with 8 columns and 4 key bits an entry.
struct KeyExchange {
  static constexpr std::array<double, 5> kFields{20, 0x1p15, 2, 0.6, 0.1};
  static constexpr size_t kVectorBytes = 38;

  bool is_frodo;

  [[nodiscard]] Bytes offer(const Bytes& seed) const {
    Bytes out(is_frodo ? 32 + 8 * kVectorBytes : 1824);
    if (is_frodo) {
      frodo_exchange_offer(out.data(), seed.data(), kFields.data(), 8, 4);
    } else {
      newhope_exchange_offer(out.data(), seed.data());
    }
    return out;
  }

  [[nodiscard]] Mechanism::Capsule answer(const Bytes& offer, const Bytes& seed) const {
    Mechanism::Capsule out{Bytes(is_frodo ? 8 * kVectorBytes + 8 : 2048), Bytes(32)};
    if (is_frodo) {
      frodo_exchange_answer(out.ciphertext.data(), out.shared.data(), offer.data(), seed.data(),
                            kFields.data(), 8, 4);
    } else {
      newhope_exchange_answer(out.ciphertext.data(), out.shared.data(), offer.data(), seed.data());
    }
    return out;
  }

  [[nodiscard]] Bytes finish(const Bytes& answer, const Bytes& seed) const {
    Bytes key(32);
    if (is_frodo) {
      frodo_exchange_finish(key.data(), answer.data(), seed.data(), kFields.data(), 8, 4);
    } else {
      newhope_exchange_finish(key.data(), answer.data(), seed.data());
    }
    return key;
  }
};

}  // namespace cipherloom::native

#pragma once

#include <optional>

#include "math/montgomery.h"
#include "random/generator.h"

// Paillier, "Public-Key Cryptosystems Based on Composite Degree Residuosity Classes". Integers are
// little-endian: n and a plaintext take bits / 8 bytes, g and a ciphertext bits / 4.
namespace cipherloom::paillier {

using Ciphertext = big::SquareModulus::Element;

// Other libraries make one factor a little longer than the other.
constexpr size_t factor_bytes(size_t bits) { return bits / 16 + 1; }

class PublicKey {
 public:
  // A null g stands for n + 1.
  PublicKey(size_t bits, const uint8_t* n, const uint8_t* g);

  [[nodiscard]] const big::SquareModulus& ring() const { return ring_; }
  [[nodiscard]] size_t ciphertext_bytes() const { return bits_ / 4; }

  [[nodiscard]] Ciphertext read(const uint8_t* bytes) const;
  void write(uint8_t* out, const Ciphertext& x) const;
  // g^m for m in [0, n): a ciphertext with no randomness.
  [[nodiscard]] Ciphertext embed(const uint8_t* plaintext) const;
  // Multiplies by r^n for a uniform r.
  void rerandomize(Ciphertext& x, Generator& generator) const;

 private:
  size_t bits_;
  big::SquareModulus ring_;
  std::optional<Ciphertext> base_;
};

// Decrypts modulo p^2 and q^2, and joins the halves (section 7 of the paper).
class SecretKey {
 public:
  SecretKey(size_t bits, const uint8_t* p, const uint8_t* q, const uint8_t* g);

  // False if the ciphertext shares a factor with n.
  bool decrypt(uint8_t* plaintext, const uint8_t* ciphertext) const;

 private:
  struct Half {
    Half(size_t key_bits, const uint8_t* prime, const uint8_t* g);

    // The digits of x^(p - 1) mod p^2. A unit has the remainder 1, and the quotient is its L.
    [[nodiscard]] big::SquareModulus::Digits logarithm(const uint8_t* x) const;
    // x * factor in [0, p), for a factor in Montgomery form.
    [[nodiscard]] big::Natural times(const big::Natural& x, const big::Natural& factor) const;
    // In Montgomery form.
    [[nodiscard]] big::Natural inverse_of(big::Natural x) const;

    size_t bits;
    big::SquareModulus ring;
    // 1 / L(g^(p - 1)).
    big::Natural scale;
  };

  Half p_;
  Half q_;
  big::Natural q_inverse_;
};

}  // namespace cipherloom::paillier

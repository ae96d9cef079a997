#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "math/buffer.h"
#include "math/ntt.h"

// NewHope's polynomials and their encodings. Entries are in [0, q). No branch or address depends
// on a secret.
namespace cipherloom::newhope {

constexpr uint32_t kModulus = 12289;
// Of every seed, message, hash and shared secret.
constexpr size_t kSymmetricBytes = 32;

using Polynomial = SecretVector<uint32_t>;

// Transformed polynomials stay in the order of math/ntt.h, and take the specification's only as
// bytes.
class Ring {
 public:
  // n is 512 or 1024.
  explicit Ring(size_t n);

  [[nodiscard]] size_t degree() const { return ntt_.degree(); }
  [[nodiscard]] const Modulus& modulus() const { return ntt_.modulus(); }
  [[nodiscard]] size_t packed_bytes() const { return degree() * kPackedBits / 8; }
  [[nodiscard]] size_t compressed_bytes() const { return degree() * kCompressedBits / 8; }

  // Where the specification's value i lies.
  [[nodiscard]] size_t position_of(size_t i) const { return positions_[i]; }

  // GenA, which is transformed. It rejects samples, so the seed must be public.
  void expand(Polynomial& out, const uint8_t* public_seed) const;
  // The centred binomial distribution on [-8, 8].
  void sample(Polynomial& out, const uint8_t* seed, uint8_t nonce) const;
  // The specification's transform reads its input in bit-reversed order.
  void sample_transformed(Polynomial& out, const uint8_t* seed, uint8_t nonce) const;
  // sum += x y, all transformed.
  void add_product(Polynomial& sum, const Polynomial& x, const Polynomial& y) const;
  // The coefficients of x y, for transformed x and y.
  void multiply_to_coefficients(Polynomial& out, const Polynomial& x, const Polynomial& y) const;

  // For transformed polynomials.
  void pack(uint8_t* out, const Polynomial& x) const;
  void unpack(Polynomial& out, const uint8_t* bytes) const;
  // For coefficients.
  void compress(uint8_t* out, const Polynomial& x) const;
  void decompress(Polynomial& out, const uint8_t* bytes) const;

 private:
  static constexpr unsigned kPackedBits = 14;
  static constexpr unsigned kCompressedBits = 3;

  Ntt ntt_;
  std::vector<size_t> positions_;
};

// Each bit of the message adds floor(q / 2) to every 256th coefficient.
void add_message(Polynomial& x, const uint8_t* message);
void decode_message(uint8_t* message, const Polynomial& x);

}  // namespace cipherloom::newhope

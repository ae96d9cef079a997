#pragma once

#include <cstddef>
#include <cstdint>

#include "math/buffer.h"
#include "math/modulus.h"

namespace cipherloom {

// The low log2(size) bits of index in reverse order.
size_t reverse_bits(size_t index, size_t size);

// The negacyclic transform modulo a prime p = 1 (mod 2n). Position i of a transformed row is the
// polynomial's value at psi^(2 * reverse_bits(i) + 1), where psi = g^((p - 1) / 2n) for the least
// quadratic non-residue g. Stored keys and ciphertexts depend on this order and this root.
//
// The degree n is a power of two; the SIMD kernels need n >= 32.
class Ntt {
 public:
  Ntt(uint32_t prime, size_t degree);

  [[nodiscard]] const Modulus& modulus() const { return modulus_; }
  [[nodiscard]] size_t degree() const { return degree_; }

  // Coefficients in [0, 4p) to values in [0, p), in place.
  void forward(uint32_t* row) const;

  // Values in [0, 2p) to coefficients times `factor`, centred in (-p/2, p/2). out may be row.
  void inverse(int32_t* out, const uint32_t* row, uint32_t factor = 1) const;

  // Entry k is psi^reverse_bits(k), or its inverse. The butterflies form a binary tree: the first
  // layer uses entry 1, and the two halves below entry k use 2k and 2k + 1.
  struct Twiddles {
    const uint32_t* values;
    const uint32_t* quotients;

    ShoupConstant operator[](size_t k) const { return {values[k], quotients[k]}; }
  };

 private:
  [[nodiscard]] Twiddles forward_twiddles() const { return {tables_[0], tables_[1]}; }
  [[nodiscard]] Twiddles inverse_twiddles() const { return {tables_[2], tables_[3]}; }

  // What the inverse's last layer multiplies its sums and its differences by.
  struct LastLayer {
    ShoupConstant sum;
    ShoupConstant difference;
  };
  [[nodiscard]] LastLayer last_layer(uint32_t factor) const;

  Modulus modulus_;
  size_t degree_;
  RowBuffer tables_;
};

// The position in a transformed row of the value at psi^exponent, for odd exponents below 2n.
inline size_t position_of_exponent(size_t exponent, size_t degree) {
  return reverse_bits(exponent / 2, degree);
}

}  // namespace cipherloom

#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "schemes/lwe/approximation.h"
#include "schemes/lwe/lattice.h"

// LWE samples, which both schemes decrypt: body j + <mask, column j of the secret> is a multiple of
// a step, plus a small error.
namespace cipherloom::lwe {

// The mask in its code and the bodies in full, padded to a byte. Returns the length.
size_t pack_sample(uint8_t* out, const Vector& sample, const Lattice& lattice,
                   const Approximation& approximation);

// `sample` gives the size. Returns the length that the bytes should have had.
size_t unpack_sample(Vector& sample, std::span<const uint8_t> bytes, const Lattice& lattice,
                     const Approximation& approximation);

// One residue for each body.
void compute_phases(int64_t* phases, const Vector& sample, const int16_t* secret,
                    const Lattice& lattice);

struct Decoded {
  int64_t value;
  int64_t error;
};

// Rounds phases to the values 0 to `largest`, which lie `step` apart. Ties go up.
class Decoder {
 public:
  Decoder(const Residues& ring, int64_t step, int64_t largest)
      : ring_(ring), step_(step), largest_(largest) {}

  [[nodiscard]] int64_t encode(int64_t value) const { return value * step_.modulus(); }
  [[nodiscard]] int64_t error_from(int64_t phase, int64_t value) const {
    return ring_.centre(ring_.reduce(phase - encode(value)));
  }
  [[nodiscard]] Decoded decode(int64_t phase) const;

 private:
  Residues ring_;
  Residues step_;
  int64_t largest_;
};

}  // namespace cipherloom::lwe

#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "math/embedding.h"
#include "rlwe/encryption.h"
#include "rlwe/ring.h"

namespace cipherloom::ckks {

// What a decryption found, to compare with the ciphertext's prediction.
struct Extremes {
  double real;
  // Messages are real, so this is noise alone.
  double imaginary;
};

// Real vectors of n/2 slots. Slot j is the polynomial's value at zeta^(3^j), over the scale, so the
// automorphisms that rotate BFV's rows rotate these slots too.
class Encoder {
 public:
  explicit Encoder(size_t degree);

  // Writes the rounded coefficients as limbs. No value times the scale passes 2^(30 * limb_count).
  void encode(int32_t* out, size_t limb_count, const double* values, double scale) const;

  Extremes decrypt(double* values, const Ring& ring, const SecretKey& key, ConstCiphertext x,
                   double scale) const;

 private:
  Embedding embedding_;
  std::vector<uint32_t> position_of_slot_;
};

// An encoded plaintext as it is added to a phase.
void transform_plaintext(Rows out, Base base, Limbs plaintext);

}  // namespace cipherloom::ckks

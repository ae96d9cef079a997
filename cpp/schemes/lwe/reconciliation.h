#pragma once

#include <cstdint>

#include "math/residues.h"

namespace cipherloom::lwe {

// Lets two parties with nearly equal residues modulo a power of two take the same key bits, as in
// Bos et al., "Frodo: Take off the ring!". They agree if they differ by at most q / 2^(bits + 2).
// The hint is independent of the key when the residue is uniform.
class Reconciliation {
 public:
  Reconciliation(const Residues& ring, unsigned key_bits)
      : cell_bits_(ring.bits() - key_bits), key_mask_((int64_t{1} << key_bits) - 1) {}

  [[nodiscard]] int64_t key(int64_t v) const {
    return ((v >> (cell_bits_ - 1)) + 1) >> 1 & key_mask_;
  }
  // 1 if v was rounded up.
  [[nodiscard]] int64_t hint(int64_t v) const { return v >> (cell_bits_ - 1) & 1; }
  // Moves w a quarter of a cell, the way that v was rounded.
  [[nodiscard]] int64_t peer_key(int64_t w, int64_t hint) const {
    return key(w + (2 * hint - 1) * (int64_t{1} << (cell_bits_ - 2)));
  }

 private:
  unsigned cell_bits_;
  int64_t key_mask_;
};

}  // namespace cipherloom::lwe

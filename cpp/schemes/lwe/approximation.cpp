#include "schemes/lwe/approximation.h"

#include <algorithm>
#include <bit>

#include "math/words.h"

namespace cipherloom::lwe {

Approximation::Approximation(const Residues& ring, Method method, unsigned dropped)
    : q_(ring.modulus()),
      method_(dropped == 0 ? Method::kExact : method),
      dropped_(dropped),
      kept_(ring.bits() - dropped) {}

unsigned Approximation::shift_of(int64_t x) const {
  return static_cast<unsigned>(std::bit_width(static_cast<uint64_t>(x) >> kept_));
}

int64_t Approximation::nearby(int64_t x) const {
  if (is_exact()) return x;
  if (method_ == Method::kRound) {
    return std::min(q_, ((x >> (dropped_ - 1)) + 1) >> 1 << dropped_);
  }
  const unsigned shift = shift_of(x);
  return shift == 0 ? x : ((x >> shift) | 1) << shift;
}

void Approximation::write(BitWriter& writer, std::span<const int64_t> residues) const {
  for (const int64_t x : residues) {
    if (method_ == Method::kDrum) {
      write_drum(writer, x);
    } else {
      const int64_t rounded = nearby(x);
      // A mask turns q into 0, since keys and ciphertexts pass here before they are public.
      const uint64_t is_below_q = words::wide_sign_mask(rounded - q_);
      writer.write(static_cast<uint64_t>(rounded >> dropped_) & is_below_q, kept_);
    }
  }
}

void Approximation::read(BitReader& reader, std::span<int64_t> residues) const {
  for (int64_t& x : residues) {
    x = static_cast<int64_t>(method_ == Method::kDrum ? read_drum(reader)
                                                      : reader.read(kept_) << dropped_);
    if (x >= q_) x -= q_;
  }
}

// Each position of the leading one is half as likely as the one above, so its Huffman code is the
// value's own leading zeros and that one. The final one is implied.
void Approximation::write_drum(BitWriter& writer, int64_t x) const {
  const unsigned shift = shift_of(x);
  writer.write(0, dropped_ - shift);
  if (shift == 0) {
    writer.write(static_cast<uint64_t>(x), kept_);
    return;
  }
  const uint64_t middle = static_cast<uint64_t>(x >> (shift + 1)) - (uint64_t{1} << (kept_ - 2));
  writer.write(2 * middle + 1, kept_ - 1);
}

uint64_t Approximation::read_drum(BitReader& reader) const {
  unsigned shift = dropped_;
  while (shift > 0 && reader.read(1) == 0) --shift;
  if (shift == 0) return reader.read(kept_);
  return ((uint64_t{1} << (kept_ - 1)) + 2 * reader.read(kept_ - 2) + 1) << shift;
}

}  // namespace cipherloom::lwe

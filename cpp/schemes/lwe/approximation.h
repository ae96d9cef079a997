#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "math/bit_stream.h"
#include "math/residues.h"

// Lossy codes for the public residues of a mask. docs/formats.md specifies their bits.
namespace cipherloom::lwe {

enum class Method : uint32_t { kExact, kDrum, kRound };

class Approximation {
 public:
  // At least two bits are kept.
  explicit Approximation(const Residues& ring, Method method = Method::kExact,
                         unsigned dropped = 0);

  [[nodiscard]] bool is_exact() const { return method_ == Method::kExact; }
  // What x in [0, q) decodes to, before that is reduced modulo q.
  [[nodiscard]] int64_t nearby(int64_t x) const;

  void write(BitWriter& writer, std::span<const int64_t> residues) const;
  // Every string of bits gives residues in [0, q).
  void read(BitReader& reader, std::span<int64_t> residues) const;

 private:
  // How many low bits DRUM cuts from x: 0 to `dropped`.
  [[nodiscard]] unsigned shift_of(int64_t x) const;
  void write_drum(BitWriter& writer, int64_t x) const;
  uint64_t read_drum(BitReader& reader) const;

  int64_t q_;
  Method method_;
  unsigned dropped_;
  unsigned kept_;
};

}  // namespace cipherloom::lwe

#include "schemes/lwe/sample.h"

#include "math/words.h"
#include "schemes/lwe/matrix.h"

namespace cipherloom::lwe {

size_t pack_sample(uint8_t* out, const Vector& sample, const Lattice& lattice,
                   const Approximation& approximation) {
  BitWriter writer(out);
  approximation.write(writer, std::span(sample).first(lattice.n));
  Approximation(lattice.ring).write(writer, std::span(sample).subspan(lattice.n));
  return writer.finish();
}

size_t unpack_sample(Vector& sample, std::span<const uint8_t> bytes, const Lattice& lattice,
                     const Approximation& approximation) {
  BitReader reader(bytes);
  approximation.read(reader, std::span(sample).first(lattice.n));
  Approximation(lattice.ring).read(reader, std::span(sample).subspan(lattice.n));
  return reader.bytes_read();
}

void compute_phases(int64_t* phases, const Vector& sample, const int16_t* secret,
                    const Lattice& lattice) {
  const size_t n = lattice.n;
  Matrix mask(lattice, 1);
  mask.set_row(0, sample.data());
  for (size_t column = 0; n + column < sample.size(); ++column) {
    LongSum phase = mask.dot(0, secret + column * n);
    phase.add(sample[n + column]);
    phases[column] = lattice.ring.reduce(phase);
  }
}

Decoded Decoder::decode(int64_t phase) const {
  const int64_t nearest = step_.divide(ring_.reduce(phase + step_.modulus() / 2)).quotient;
  const int64_t excess = nearest - largest_;
  const int64_t value = largest_ + (excess & static_cast<int64_t>(words::wide_sign_mask(excess)));
  return {value, error_from(phase, value)};
}

}  // namespace cipherloom::lwe

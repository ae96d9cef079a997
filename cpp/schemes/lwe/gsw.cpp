#include "schemes/lwe/gsw.h"

#include "schemes/lwe/lindner_peikert.h"
#include "schemes/lwe/sample.h"

namespace cipherloom::lwe {
namespace {

void read_row(Vector& sample, size_t row, GswMatrix matrix, const Lattice& lattice) {
  const bool seeded = matrix.mask_seed != nullptr;
  const size_t length = gsw_row_bytes(lattice, seeded);
  if (seeded) expand_row(sample.data(), row, matrix.mask_seed, lattice);
  BitReader reader({matrix.bytes + row * length, length});
  Approximation(lattice.ring).read(reader, std::span(sample).subspan(seeded ? lattice.n : 0));
}

}  // namespace

size_t gsw_rows(const Lattice& lattice) { return (lattice.n + 1) * lattice.ring.bits(); }

size_t gsw_row_bytes(const Lattice& lattice, bool seeded) {
  return ((seeded ? 1 : lattice.n + 1) * lattice.ring.bits() + 7) / 8;
}

// Adding m 2^k to mask entry j, as G does, would leave it uniform. So the mask stays as the seed
// gives it, and the body takes m 2^k t[j].
void gsw_encrypt_seeded(uint8_t* out, size_t first, size_t end, uint8_t bit, const int16_t* secret,
                        const uint8_t* mask_seed, const Lattice& lattice, Generator& generator) {
  const unsigned bits = lattice.ring.bits();
  const SmallVector errors(end - first, lattice, generator);
  Vector sample(lattice.n + 1);
  for (size_t row = first; row < end; ++row) {
    expand_row(sample.data(), row, mask_seed, lattice);
    int64_t masked = 0;
    compute_phases(&masked, sample, secret, lattice);
    LongSum body;
    body.add(errors[row - first] - masked);
    body.add(bit * (row / bits < lattice.n ? secret[row / bits] : 1), int64_t{1} << row % bits);
    BitWriter writer(out + row * gsw_row_bytes(lattice, true));
    writer.write(static_cast<uint64_t>(lattice.ring.reduce(body)), bits);
    writer.finish();
  }
}

void gsw_encrypt_public(uint8_t* out, uint8_t bit, const Matrix& key, const Lattice& lattice,
                        Generator& generator) {
  const unsigned bits = lattice.ring.bits();
  Vector sample(lattice.n + 1);
  for (size_t row = 0; row < gsw_rows(lattice); ++row) {
    encrypt_zeros(sample, key, lattice, generator);
    int64_t& entry = sample[row / bits];
    entry = lattice.ring.reduce(entry + (int64_t{bit} << row % bits));
    out += pack_sample(out, sample, lattice, Approximation(lattice.ring));
  }
}

Vector gsw_multiply(const Vector& sample, GswMatrix matrix, const Lattice& lattice) {
  Vector product(sample.size());
  Vector row(sample.size());
  const unsigned bits = lattice.ring.bits();
  for (size_t j = 0; j < sample.size(); ++j) {
    // At most 52 residues are added between reductions.
    for (unsigned k = 0; k < bits; ++k) {
      if ((sample[j] >> k & 1) == 0) continue;
      read_row(row, j * bits + k, matrix, lattice);
      for (size_t i = 0; i < row.size(); ++i) product[i] += row[i];
    }
    if (sample[j] == 0) continue;
    for (int64_t& entry : product) entry = lattice.ring.reduce(entry);
  }
  return product;
}

}  // namespace cipherloom::lwe

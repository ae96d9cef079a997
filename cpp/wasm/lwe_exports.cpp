#include <algorithm>
#include <cmath>

#include "math/words.h"
#include "schemes/lwe/gsw.h"
#include "schemes/lwe/lindner_peikert.h"
#include "schemes/lwe/sample.h"
#include "wasm/boundary.h"
#include "wasm/lwe_boundary.h"

// Samples and keys cross the boundary packed. `fields` describe the lattice, and `count` is a
// sample's bodies. A packed sample has room if it is given eight bytes a residue.
namespace cipherloom {
namespace {

using namespace lwe;
using LweSecret = const Handle<SmallVector>*;
using LweKey = const Handle<Matrix>*;

size_t exact_bytes(size_t residues, const Lattice& lattice) {
  return (residues * lattice.ring.bits() + 7) / 8;
}

Vector unpack_exact(const uint8_t* bytes, size_t count, const Lattice& lattice) {
  Vector sample(lattice.n + count);
  unpack_sample(sample, {bytes, exact_bytes(sample.size(), lattice)}, lattice,
                Approximation(lattice.ring));
  return sample;
}

size_t pack_exact(uint8_t* out, const Vector& sample, const Lattice& lattice) {
  return pack_sample(out, sample, lattice, Approximation(lattice.ring));
}

}  // namespace

CIPHERLOOM_EXPORT(lwe_secret_create)
Object* lwe_secret_create(const double* fields, size_t columns, const uint8_t* seed) {
  const Lattice lattice = read_lattice(fields);
  Generator generator(seed);
  return new Handle<SmallVector>(columns * lattice.n, lattice, generator);
}

// This and the next give simulated hardware its operands.
CIPHERLOOM_EXPORT(lwe_secret_read)
void lwe_secret_read(int32_t* out, LweSecret secret) { std::ranges::copy(secret->value, out); }

// Row by row, for q up to 2^31.
CIPHERLOOM_EXPORT(lwe_expand_matrix)
void lwe_expand_matrix(int32_t* out, const double* fields, const uint8_t* seed) {
  const Lattice lattice = read_lattice(fields);
  Vector residues(lattice.n);
  for (size_t row = 0; row < lattice.n; ++row) {
    expand_row(residues.data(), row, seed, lattice);
    for (const int64_t x : residues) *out++ = static_cast<int32_t>(x);
  }
}

// Each column is padded to a byte.
CIPHERLOOM_EXPORT(lwe_public_generate)
void lwe_public_generate(uint8_t* out, const double* fields, LweSecret secret,
                         const uint8_t* mask_seed, const uint8_t* seed) {
  const Lattice lattice = read_lattice(fields);
  const Matrix a = Matrix::expand(lattice, mask_seed, false);
  Generator generator(seed);
  Vector column(lattice.n);
  for (size_t start = 0; start < secret->value.size(); start += lattice.n) {
    generate_public_column(column.data(), a, &secret->value[start], lattice, generator);
    out += pack_exact(out, column, lattice);
  }
}

CIPHERLOOM_EXPORT(lwe_public_create)
Object* lwe_public_create(const double* fields, size_t columns, const uint8_t* mask_seed,
                          const uint8_t* bytes) {
  const Lattice lattice = read_lattice(fields);
  auto* key = new Handle<Matrix>(Matrix::expand(lattice, mask_seed, true, columns));
  for (size_t column = 0; column < columns; ++column) {
    const uint8_t* packed = bytes + column * exact_bytes(lattice.n, lattice);
    key->value.set_row(lattice.n + column, unpack_exact(packed, 0, lattice).data());
  }
  return key;
}

CIPHERLOOM_EXPORT(lp_encrypt)
size_t lp_encrypt(uint8_t* out, const double* fields, LweKey key, const uint8_t* bits, size_t count,
                  const uint8_t* seed) {
  const Lattice lattice = read_lattice(fields);
  Generator generator(seed);
  Vector sample(lattice.n + count);
  encrypt_bits(sample, bits, key->value, lattice, generator);
  return pack_exact(out, sample, lattice);
}

CIPHERLOOM_EXPORT(lwe_compress)
size_t lwe_compress(uint8_t* out, const double* fields, const uint8_t* exact, size_t count,
                    Method method, unsigned dropped) {
  const Lattice lattice = read_lattice(fields);
  return pack_sample(out, unpack_exact(exact, count, lattice), lattice,
                     Approximation(lattice.ring, method, dropped));
}

// The Euclidean length of what that compression adds to the mask.
CIPHERLOOM_EXPORT(lwe_compression_norm)
double lwe_compression_norm(const double* fields, const uint8_t* exact, Method method,
                            unsigned dropped) {
  const Lattice lattice = read_lattice(fields);
  const Approximation approximation(lattice.ring, method, dropped);
  double squares = 0;
  for (const int64_t x : unpack_exact(exact, 0, lattice)) {
    const auto error = static_cast<double>(approximation.nearby(x) - x);
    squares += error * error;
  }
  return std::sqrt(squares);
}

// The length that these bytes should have.
CIPHERLOOM_EXPORT(lwe_sample_bytes)
size_t lwe_sample_bytes(const double* fields, const uint8_t* bytes, size_t length, size_t count,
                        Method method, unsigned dropped) {
  const Lattice lattice = read_lattice(fields);
  Vector sample(lattice.n + count);
  return unpack_sample(sample, {bytes, length}, lattice,
                       Approximation(lattice.ring, method, dropped));
}

// Writes `count` values, then their errors, and returns the largest error's magnitude.
CIPHERLOOM_EXPORT(lwe_decrypt)
double lwe_decrypt(double* out, LweSecret secret, double step, double largest, const double* fields,
                   const uint8_t* bytes, size_t length, size_t count, Method method,
                   unsigned dropped) {
  const Lattice lattice = read_lattice(fields);
  Vector sample(lattice.n + count);
  unpack_sample(sample, {bytes, length}, lattice, Approximation(lattice.ring, method, dropped));
  SecretVector<int64_t> phases(count);
  compute_phases(phases.data(), sample, secret->value.data(), lattice);
  const Decoder decoder(lattice.ring, static_cast<int64_t>(step), static_cast<int64_t>(largest));
  double worst = 0;
  for (size_t i = 0; i < count; ++i) {
    const auto [value, error] = decoder.decode(phases[i]);
    out[i] = static_cast<double>(value);
    out[count + i] = static_cast<double>(error);
    worst = words::larger(worst, static_cast<double>(magnitude(error)));
  }
  return worst;
}

CIPHERLOOM_EXPORT(lwe_add)
size_t lwe_add(uint8_t* out, const double* fields, const uint8_t* x, const uint8_t* y) {
  const Lattice lattice = read_lattice(fields);
  Vector sum = unpack_exact(x, 1, lattice);
  const Vector other = unpack_exact(y, 1, lattice);
  for (size_t i = 0; i < sum.size(); ++i) sum[i] = lattice.ring.reduce(sum[i] + other[i]);
  return pack_exact(out, sum, lattice);
}

CIPHERLOOM_EXPORT(gsw_encrypt_with_secret)
void gsw_encrypt_with_secret(uint8_t* out, const double* fields, LweSecret secret, uint8_t bit,
                             const uint8_t* mask_seed, const uint8_t* seed) {
  const Lattice lattice = read_lattice(fields);
  Generator generator(seed);
  gsw_encrypt_seeded(out, 0, gsw_rows(lattice), bit, secret->value.data(), mask_seed, lattice,
                     generator);
}

CIPHERLOOM_EXPORT(gsw_encrypt_with_public)
void gsw_encrypt_with_public(uint8_t* out, const double* fields, LweKey key, uint8_t bit,
                             const uint8_t* seed) {
  Generator generator(seed);
  gsw_encrypt_public(out, bit, key->value, read_lattice(fields), generator);
}

// A null sample stands for the noiseless one of 1, whose product is the row that decryption reads.
CIPHERLOOM_EXPORT(gsw_product)
size_t gsw_product(uint8_t* out, const double* fields, const uint8_t* packed, double step,
                   const uint8_t* mask_seed, const uint8_t* matrix) {
  const Lattice lattice = read_lattice(fields);
  Vector sample(lattice.n + 1);
  sample[lattice.n] = static_cast<int64_t>(step);
  if (packed != nullptr) sample = unpack_exact(packed, 1, lattice);
  return pack_exact(out, gsw_multiply(sample, {mask_seed, matrix}, lattice), lattice);
}

}  // namespace cipherloom

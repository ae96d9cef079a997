#include "schemes/kem/frodo_exchange.h"

#include <utility>

#include "schemes/lwe/approximation.h"

namespace cipherloom::frodo {
namespace {

constexpr size_t kKeyBits = 256;

}  // namespace

using namespace lwe;

Exchange::Exchange(Lattice lattice, size_t columns, unsigned key_bits)
    : lattice_(std::move(lattice)),
      rule_(lattice_.ring, key_bits),
      columns_(columns),
      rows_(kKeyBits / key_bits / columns),
      key_bits_(key_bits) {}

size_t Exchange::vector_bytes() const { return (lattice_.n * lattice_.ring.bits() + 7) / 8; }

void Exchange::pack(uint8_t* out, const int64_t* residues) const {
  BitWriter writer(out);
  Approximation(lattice_.ring).write(writer, {residues, lattice_.n});
  writer.finish();
}

void Exchange::unpack_row(Matrix& matrix, size_t row, const uint8_t* bytes) const {
  Vector residues(lattice_.n);
  BitReader reader({bytes, vector_bytes()});
  Approximation(lattice_.ring).read(reader, residues);
  matrix.set_row(row, residues.data());
}

void Exchange::offer(uint8_t* offer, const uint8_t* seed) const {
  const size_t n = lattice_.n;
  const Matrix a = Matrix::expand(lattice_, offer, false);
  Generator generator(seed);
  const SmallVector secret(columns_ * n, lattice_, generator);
  Vector b(n);
  for (size_t column = 0; column < columns_; ++column) {
    noisy_product(b.data(), n, a, &secret[column * n], lattice_, generator);
    pack(offer + kSeedBytes + column * vector_bytes(), b.data());
  }
}

void Exchange::answer(uint8_t* answer, uint8_t* key, const uint8_t* offer,
                      const uint8_t* seed) const {
  const size_t n = lattice_.n;
  Matrix a_and_b = Matrix::expand(lattice_, offer, true, columns_);
  for (size_t column = 0; column < columns_; ++column) {
    unpack_row(a_and_b, n + column, offer + kSeedBytes + column * vector_bytes());
  }
  Generator generator(seed);
  BitWriter hints(answer + rows_ * vector_bytes());
  BitWriter key_writer(key);
  SecretVector<int64_t> b_and_v(n + columns_);
  for (size_t row = 0; row < rows_; ++row) {
    const SmallVector secret(n, lattice_, generator);
    noisy_product(b_and_v.data(), b_and_v.size(), a_and_b, secret.data(), lattice_, generator);
    pack(answer + row * vector_bytes(), b_and_v.data());
    for (const int64_t v : std::span(b_and_v).subspan(n)) {
      hints.write(static_cast<uint64_t>(rule_.hint(v)), 1);
      key_writer.write(static_cast<uint64_t>(rule_.key(v)), key_bits_);
    }
  }
}

void Exchange::finish(uint8_t* key, const uint8_t* answer, const uint8_t* seed) const {
  const size_t n = lattice_.n;
  Generator generator(seed);
  const SmallVector secret(columns_ * n, lattice_, generator);
  BitReader hints({answer + rows_ * vector_bytes(), rows_ * columns_ / 8});
  BitWriter key_writer(key);
  Matrix b(lattice_, 1);
  for (size_t row = 0; row < rows_; ++row) {
    unpack_row(b, 0, answer + row * vector_bytes());
    for (size_t column = 0; column < columns_; ++column) {
      const int64_t w = lattice_.ring.reduce(b.dot(0, &secret[column * n]));
      const int64_t bits = rule_.peer_key(w, static_cast<int64_t>(hints.read(1)));
      key_writer.write(static_cast<uint64_t>(bits), key_bits_);
    }
  }
}

}  // namespace cipherloom::frodo

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <vector>

namespace cipherloom {

// Zeroes memory in a way that the optimizer can't drop.
inline void wipe(void* memory, size_t bytes) {
  std::memset(memory, 0, bytes);
  asm volatile("" : : "r"(memory) : "memory");
}

// Uninitialized and aligned to a cache line. Running out of memory traps.
inline void* allocate(size_t bytes) {
  constexpr size_t kLine = 64;
  const size_t lines = bytes == 0 ? 1 : (bytes - 1) / kLine + 1;
  void* memory = lines > SIZE_MAX / kLine ? nullptr : std::aligned_alloc(kLine, lines * kLine);
  if (memory == nullptr) __builtin_trap();
  return memory;
}

// A view of polynomials that lie one after another, usually the residues of one polynomial modulo
// each prime in turn.
template <typename Word>
struct RowView {
  Word* words = nullptr;
  size_t degree = 0;

  Word* operator[](size_t row) const { return words + row * degree; }
  [[nodiscard]] RowView from(size_t row) const { return {(*this)[row], degree}; }
  operator RowView<const Word>() const { return {words, degree}; }
};
using Rows = RowView<uint32_t>;
using ConstRows = RowView<const uint32_t>;

enum class Secrecy : uint8_t { kPublic, kSecret };

// Owns uninitialized rows. Secret ones are wiped when they are freed.
class RowBuffer {
 public:
  RowBuffer() = default;
  RowBuffer(size_t count, size_t degree, Secrecy secrecy = Secrecy::kPublic)
      : words_(static_cast<uint32_t*>(allocate(bytes_for(count, degree))),
               Release{secrecy == Secrecy::kSecret ? count * degree * sizeof(uint32_t) : 0}),
        degree_(degree) {}

  uint32_t* operator[](size_t row) { return rows()[row]; }
  const uint32_t* operator[](size_t row) const { return rows()[row]; }
  [[nodiscard]] Rows rows() { return {words_.get(), degree_}; }
  [[nodiscard]] ConstRows rows() const { return {words_.get(), degree_}; }
  [[nodiscard]] bool empty() const { return words_ == nullptr; }

 private:
  // A size that wraps around must not give a short buffer.
  static size_t bytes_for(size_t count, size_t degree) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, degree * sizeof(uint32_t), &bytes)) __builtin_trap();
    return bytes;
  }

  struct Release {
    size_t secret_bytes;
    void operator()(uint32_t* words) const {
      wipe(words, secret_bytes);
      std::free(words);
    }
  };

  std::unique_ptr<uint32_t, Release> words_{nullptr, Release{0}};
  size_t degree_ = 0;
};

// Zeros at first, and wiped at the end. It must keep its size.
template <typename Value>
class SecretVector : public std::vector<Value> {
 public:
  explicit SecretVector(size_t size) : std::vector<Value>(size) {}
  SecretVector(const SecretVector&) = delete;
  SecretVector& operator=(const SecretVector&) = delete;
  ~SecretVector() { wipe(this->data(), this->size() * sizeof(Value)); }
};

// A row holds residues or signed values, by turns; the two types may alias.
inline int32_t* as_signed(uint32_t* row) { return reinterpret_cast<int32_t*>(row); }
inline const int32_t* as_signed(const uint32_t* row) {
  return reinterpret_cast<const int32_t*>(row);
}

}  // namespace cipherloom

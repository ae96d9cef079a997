#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "rlwe/ring.h"

// The module's exports, mirrored in ts/runtime/exports. The caller checks every argument
// but the residues inside packed bytes.
#ifdef __wasm__
#define CIPHERLOOM_EXPORT(name) extern "C" __attribute__((export_name(#name)))
#else
#define CIPHERLOOM_EXPORT(name) extern "C"
#endif

namespace cipherloom {

// Something that the caller holds by its address, until `destroy`. No object points to another, so
// they can be destroyed in any order.
struct Object {
  Object() = default;
  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;
  virtual ~Object() = default;
};

template <typename Value>
struct Handle final : Object {
  template <typename... Arguments>
  explicit Handle(Arguments&&... arguments) : value(std::forward<Arguments>(arguments)...) {}

  Value value;
};

template <typename Value>
std::vector<const Value*> values_of(const Handle<Value>* const* handles, size_t count) {
  std::vector<const Value*> values(count);
  for (size_t k = 0; k < count; ++k) values[k] = &handles[k]->value;
  return values;
}

using RingHandle = const Handle<Ring>*;

template <typename Word>
CiphertextView<Word> view(Word* words, RingHandle ring, size_t level) {
  return {{words, ring->value.degree()}, level};
}

}  // namespace cipherloom

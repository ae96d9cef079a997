#include "schemes/gsw/expansion.h"
#include "schemes/gsw/product.h"
#include "wasm/boundary.h"

namespace cipherloom {
namespace {

using KeyHandle = const Handle<SwitchingKey>*;

template <typename Word>
gsw::CiphertextsView<Word> list(Word* words, RingHandle ring) {
  return {{words, ring->value.degree()}};
}

}  // namespace

CIPHERLOOM_EXPORT(ring_gsw_external_product)
void ring_gsw_external_product(uint32_t* out, RingHandle ring, const gsw::Gadget* gadget,
                               const uint32_t* x, const uint32_t* matrix) {
  gsw::external_product(list(out, ring)[0], ring->value, *gadget, list(x, ring)[0],
                        list(matrix, ring));
}

CIPHERLOOM_EXPORT(ring_gsw_select)
void ring_gsw_select(uint32_t* out, RingHandle ring, const gsw::Gadget* gadget, const uint32_t* bit,
                     const uint32_t* if_zero, const uint32_t* if_one) {
  gsw::select(list(out, ring)[0], ring->value, *gadget, list(bit, ring), list(if_zero, ring)[0],
              list(if_one, ring)[0]);
}

CIPHERLOOM_EXPORT(ring_gsw_weigh)
void ring_gsw_weigh(uint32_t* out, RingHandle ring, const uint32_t* entries,
                    const int16_t* coefficients, size_t count) {
  gsw::weigh(list(out, ring)[0], ring->value, list(entries, ring), coefficients, count);
}

CIPHERLOOM_EXPORT(query_expand)
void query_expand(uint32_t* out, RingHandle ring, const uint32_t* x, size_t count,
                  const KeyHandle* handles, size_t key_count) {
  gsw::expand(list(out, ring), ring->value, list(x, ring)[0], count, values_of(handles, key_count));
}

CIPHERLOOM_EXPORT(query_complete_matrix)
void query_complete_matrix(uint32_t* matrix, RingHandle ring, size_t digits, KeyHandle key) {
  gsw::complete_matrix(list(matrix, ring), ring->value, digits, key->value);
}

}  // namespace cipherloom

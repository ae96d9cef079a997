#include "math/automorphism.h"

#include "math/ntt.h"

namespace cipherloom {

Automorphism::Automorphism(uint32_t element, size_t degree) : sources_(degree / 4) {
  const auto source_of = [element, degree](size_t position) {
    const uint64_t exponent = 2 * reverse_bits(position, degree) + 1;
    return position_of_exponent(static_cast<size_t>(exponent * element % (uint64_t{2} * degree)),
                                degree);
  };
  std::array<bool, 4> known{};
  for (size_t block = 0; block < sources_.size(); ++block) {
    sources_[block] = static_cast<uint32_t>(source_of(4 * block));
    const size_t order = sources_[block] % 4;
    if (known[order]) continue;
    known[order] = true;
    for (size_t byte = 0; byte < 16; ++byte) {
      const size_t word = source_of(4 * block + byte / 4) % 4;
      byte_orders_[order][byte] = static_cast<uint8_t>(4 * word + byte % 4);
    }
  }
}

}  // namespace cipherloom

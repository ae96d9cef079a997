#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "math/base_conversion.h"
#include "math/buffer.h"
#include "math/rows.h"
#include "rlwe/ring.h"
#include "rlwe/switching_key.h"

namespace cipherloom {

// A polynomial split into the ring's centred digits. They are transformed for one prime at a time,
// so that they are used while they are in the cache.
class Digits {
 public:
  // The rows must outlive this object.
  Digits(const Ring& ring, ConstRows transformed, size_t level);

  // Every digit, transformed modulo ring.all_primes()[prime]. Valid until the next call.
  std::span<const uint32_t* const> select_prime(size_t prime);
  // out = addend + the sum of each digit times its row in one component of the key, modulo the
  // selected prime. The addend may be null, or out.
  void multiply(uint32_t* out, const SwitchingKey& key, size_t component, const uint32_t* addend);

 private:
  void cut_into_fields();

  const Ring& ring_;
  ConstRows transformed_;
  size_t level_;
  std::vector<BaseConversion> groups_;
  RowBuffer fields_;  // Only where a group has several digits.
  RowBuffer scratch_;
  size_t prime_ = 0;
  std::vector<const uint32_t*> current_;
  std::vector<RowProduct> products_;
};

}  // namespace cipherloom

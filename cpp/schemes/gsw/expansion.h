#pragma once

#include <cstddef>
#include <span>

#include "rlwe/switching_key.h"
#include "schemes/gsw/product.h"

// Query expansion, after Angel, Chen, Laine and Setty, "PIR with Compressed Queries and Amortized
// Query Processing", and Chen, Chillotti and Ren, "Onion Ring ORAM".
namespace cipherloom::gsw {

// Writes `count` ciphertexts, each with one coefficient of x's message as a constant. The others
// must be zero. Key j has the element n / 2^j + 1, and there are just enough: 2^keys < 2 * count.
void expand(Ciphertexts out, const Ring& ring, ConstCiphertext x, size_t count,
            std::span<const SwitchingKey* const> keys);

// Makes the second half of a GSW matrix from the first, by multiplying each phase by s.
void complete_matrix(Ciphertexts matrix, const Ring& ring, size_t digits,
                     const SwitchingKey& relinearization);

}  // namespace cipherloom::gsw

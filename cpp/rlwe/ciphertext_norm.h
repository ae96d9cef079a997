#pragma once

#include "math/embedding.h"
#include "rlwe/ring.h"

namespace cipherloom {

// The greatest magnitude of c0 / Q and c1 / Q, centred, at any complex root. It needs no key.
double ciphertext_norm(const Ring& ring, const Embedding& embedding, ConstCiphertext x);

}  // namespace cipherloom

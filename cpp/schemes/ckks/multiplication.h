#pragma once

#include "rlwe/ring.h"
#include "rlwe/switching_key.h"

namespace cipherloom::ckks {

// The product of x and y as a ciphertext of degree two. All share a level.
void tensor(Ciphertext linear, Rows quadratic, const Ring& ring, ConstCiphertext x,
            ConstCiphertext y);

// The relinearized product of x and y, which share a level, rescaled by any primes between that
// level and out's.
void multiply(Ciphertext out, const Ring& ring, ConstCiphertext x, ConstCiphertext y,
              const SwitchingKey& relinearization_key);

}  // namespace cipherloom::ckks

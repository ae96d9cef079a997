#pragma once

#include "boundary.h"

// The rest of the boundary, which only the fuzzer and the timing check take the time to compile.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "wasm/kem_exports.cpp"
#include "wasm/lwe_exports.cpp"
#include "wasm/paillier_exports.cpp"
// NOLINTEND(bugprone-suspicious-include)

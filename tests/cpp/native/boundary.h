#pragma once

// The C boundary has no header, since JavaScript is its caller. Taking in its sources lets the
// compiler check each call against the definition.
// NOLINTBEGIN(bugprone-suspicious-include)
#include "wasm/analysis_exports.cpp"
#include "wasm/bfv_exports.cpp"
#include "wasm/ckks_exports.cpp"
#include "wasm/exchange_exports.cpp"
#include "wasm/gsw_exports.cpp"
#include "wasm/memory_exports.cpp"
#include "wasm/ole_exports.cpp"
#include "wasm/program_exports.cpp"
#include "wasm/rlwe_exports.cpp"
#include "wasm/selector_exports.cpp"
#include "wasm/share_exports.cpp"
#include "wasm/threshold_exports.cpp"
#include "wasm/two_party_exports.cpp"
// NOLINTEND(bugprone-suspicious-include)

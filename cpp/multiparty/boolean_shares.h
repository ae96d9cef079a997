#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "math/buffer.h"
#include "random/generator.h"

// Circuits on bits that two parties share by XOR (Goldreich, Micali and Wigderson). A wire is a row
// with one bit for each value of a layer, so every gate serves the whole layer at once.
namespace cipherloom::boolean {

enum class Party : uint8_t { kClient, kServer };

// Wire 0 is always 0 and wire 1 always 1, so XOR also copies and negates.
struct Gate {
  uint32_t out;
  uint32_t x;
  uint32_t y;
};

// What two transfers of random bits leave for each AND gate, in rows 2k and 2k + 1. The server has
// its choices and their pads. The client has the pads' differences and the pads of choice 0.
struct Triples {
  ConstRows factors;
  ConstRows pads;
};

// Row b gets bit b of each value, and zeros after the last.
void split_into_rows(Rows out, std::span<const int64_t> values, unsigned bits);
void join_rows(std::span<int64_t> out, ConstRows wires, std::span<const uint32_t> bit_wires);

void run_xor_gates(Rows wires, std::span<const Gate> gates);

// Two rows for each gate: its inputs under the triple's masks. Both parties send theirs.
void open_and_gates(Rows opened, ConstRows wires, std::span<const Gate> gates, Triples triples,
                    Party party);
void finish_and_gates(Rows wires, std::span<const Gate> gates, Triples triples, Party party,
                      ConstRows own, ConstRows theirs);

// Adds 128 public random bits to the sum for each value whose lowest bit is 1. On shares of flags,
// the sums are shares of zero if no flag is set, and otherwise only with probability 2^-128.
void add_parities(uint32_t* sum, std::span<const int64_t> flags, Generator& masks);

}  // namespace cipherloom::boolean

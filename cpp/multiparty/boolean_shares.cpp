#include "multiparty/boolean_shares.h"

#include <algorithm>

#include "math/words.h"

namespace cipherloom::boolean {
namespace {

// Each transfer multiplies one of the server's masks by the client's other one.
const uint32_t* mask_row(Triples triples, size_t gate, size_t input, Party party) {
  return triples.factors[2 * gate + (party == Party::kServer ? input : 1 - input)];
}

}  // namespace

void split_into_rows(Rows out, std::span<const int64_t> values, unsigned bits) {
  std::fill_n(out[0], bits * out.degree, 0);
  for (size_t first = 0; first < values.size(); first += 32) {
    const auto group = values.subspan(first, std::min<size_t>(32, values.size() - first));
    for (unsigned bit = 0; bit < bits; ++bit) {
      uint32_t word = 0;
      for (size_t k = 0; k < group.size(); ++k) {
        word |= (static_cast<uint32_t>(group[k] >> bit) & 1) << k;
      }
      out[bit][first / 32] = word;
    }
  }
}

void join_rows(std::span<int64_t> out, ConstRows wires, std::span<const uint32_t> bit_wires) {
  for (size_t i = 0; i < out.size(); ++i) {
    uint64_t value = 0;
    for (size_t bit = 0; bit < bit_wires.size(); ++bit) {
      value |= uint64_t{(wires[bit_wires[bit]][i / 32] >> (i % 32)) & 1} << bit;
    }
    out[i] = static_cast<int64_t>(value);
  }
}

void run_xor_gates(Rows wires, std::span<const Gate> gates) {
  for (const auto [out, x, y] : gates) {
    for (size_t i = 0; i < wires.degree; ++i) wires[out][i] = wires[x][i] ^ wires[y][i];
  }
}

void open_and_gates(Rows opened, ConstRows wires, std::span<const Gate> gates, Triples triples,
                    Party party) {
  for (size_t k = 0; k < gates.size(); ++k) {
    for (size_t input = 0; input < 2; ++input) {
      const uint32_t* wire = wires[input == 0 ? gates[k].x : gates[k].y];
      const uint32_t* mask = mask_row(triples, k, input, party);
      for (size_t i = 0; i < wires.degree; ++i) opened[2 * k + input][i] = wire[i] ^ mask[i];
    }
  }
}

// Beaver's identity: x y = a b + (x + a) b + (y + b) a + (x + a)(y + b).
void finish_and_gates(Rows wires, std::span<const Gate> gates, Triples triples, Party party,
                      ConstRows own, ConstRows theirs) {
  const uint32_t adds_public_term = party == Party::kServer ? ~0U : 0;
  for (size_t k = 0; k < gates.size(); ++k) {
    const uint32_t* a = mask_row(triples, k, 0, party);
    const uint32_t* b = mask_row(triples, k, 1, party);
    for (size_t i = 0; i < wires.degree; ++i) {
      const uint32_t product = (a[i] & b[i]) ^ triples.pads[2 * k][i] ^ triples.pads[2 * k + 1][i];
      const uint32_t d = own[2 * k][i] ^ theirs[2 * k][i];
      const uint32_t e = own[2 * k + 1][i] ^ theirs[2 * k + 1][i];
      wires[gates[k].out][i] = product ^ (d & b[i]) ^ (e & a[i]) ^ (d & e & adds_public_term);
    }
  }
}

void add_parities(uint32_t* sum, std::span<const int64_t> flags, Generator& masks) {
  constexpr size_t kPerBatch = Generator::kBatchWords / 4;
  for (size_t first = 0; first < flags.size(); first += kPerBatch) {
    const Generator::Batch& batch = masks.next();
    for (size_t k = 0; k < std::min(kPerBatch, flags.size() - first); ++k) {
      const uint32_t is_set = words::sign_mask(static_cast<uint32_t>(flags[first + k]) << 31);
      for (size_t i = 0; i < 4; ++i) sum[i] ^= batch[4 * k + i] & is_set;
    }
  }
}

}  // namespace cipherloom::boolean

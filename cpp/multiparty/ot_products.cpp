#include "multiparty/ot_products.h"

#include <algorithm>
#include <cstring>

#include "math/buffer.h"
#include "math/words.h"
#include "multiparty/boolean_shares.h"

namespace cipherloom::ot {

void choose_factors(uint32_t* corrections, std::span<int64_t> sums, const Keys& receiver,
                    uint32_t first_chunk, const int64_t* bits, const Residues& ring) {
  RowBuffer choices(1, kChunkWords, Secrecy::kSecret);
  SecretVector<int64_t> pads(kChunkTransfers);
  for (size_t first = 0; first < sums.size(); first += kChunkTransfers) {
    const size_t count = std::min(kChunkTransfers, sums.size() - first);
    boolean::split_into_rows(choices.rows(), {bits + first, count}, 1);
    receive_residues(corrections, pads.data(), receiver, {first_chunk++, 1}, choices[0], ring);
    corrections += kChunkCorrectionWords;
    for (size_t i = 0; i < count; ++i) sums[first + i] = ring.reduce(sums[first + i] + pads[i]);
  }
}

// The receiver ends with the pad of 0, plus the factor if its bit is 1.
void offer_factors(uint8_t* offers, std::span<int64_t> sums, const Keys& sender,
                   uint32_t first_chunk, const uint32_t* corrections, const int64_t* factors,
                   const Residues& ring) {
  const size_t width = offer_bytes(ring);
  SecretVector<int64_t> zeros(kChunkTransfers);
  SecretVector<int64_t> ones(kChunkTransfers);
  for (size_t first = 0; first < sums.size(); first += kChunkTransfers) {
    send_residues(zeros.data(), ones.data(), sender, {first_chunk++, 1}, corrections, ring);
    corrections += kChunkCorrectionWords;
    for (size_t i = 0; i < std::min(kChunkTransfers, sums.size() - first); ++i) {
      const int64_t offer = ring.reduce(zeros[i] - ones[i] + factors[first + i]);
      std::memcpy(offers + (first + i) * width, &offer, width);
      sums[first + i] = ring.reduce(sums[first + i] - zeros[i]);
    }
  }
}

void take_offers(std::span<int64_t> sums, const uint8_t* offers, const int64_t* bits,
                 const Residues& ring) {
  const size_t width = offer_bytes(ring);
  for (size_t i = 0; i < sums.size(); ++i) {
    int64_t offer = 0;
    std::memcpy(&offer, offers + i * width, width);
    sums[i] =
        ring.reduce(sums[i] + (offer & static_cast<int64_t>(words::wide_sign_mask(-bits[i]))));
  }
}

}  // namespace cipherloom::ot

#include "multiparty/ot_extension.h"

#include <algorithm>
#include <cstring>

#include "math/buffer.h"
#include "math/words.h"
#include "multiparty/ot_hash.h"

namespace cipherloom::ot {
namespace {

constexpr size_t kGroupBits = 4;
constexpr size_t kColumns = kGroups * kGroupBits;
constexpr size_t kSlotsPerSeed = kSeedBytes / 2;

uint32_t delta_mask(const Keys& keys, size_t bit) {
  return words::sign_mask(keys.delta[bit / 32] << (31 - bit % 32));
}

// 128 columns of one chunk. A transfer's row at the sender is that at the receiver, plus delta if
// its choice is 1.
class Matrix {
 public:
  Matrix(const Keys& keys, uint32_t chunk) : keys_(keys), chunk_(chunk) {}

  void fill_as_receiver(uint32_t* corrections, const uint32_t* choices) {
    for (size_t group = 0; group < kGroups; ++group, corrections += kChunkWords) {
      const uint32_t* sum = fold(group);
      for (size_t i = 0; i < kChunkWords; ++i) corrections[i] = sum[i] ^ choices[i];
    }
  }

  void fill_as_sender(const uint32_t* corrections) {
    for (size_t group = 0; group < kGroups; ++group, corrections += kChunkWords) {
      fold(group);
      for (size_t column = group * kGroupBits; column < (group + 1) * kGroupBits; ++column) {
        const uint32_t mask = delta_mask(keys_, column);
        for (size_t i = 0; i < kChunkWords; ++i) columns_[column][i] ^= corrections[i] & mask;
      }
    }
  }

  // Calls use(word, bit, pads) for four transfers at a time: that bit of four words from `word` on.
  // With `flips`, the pads are those of the rows plus delta.
  template <typename Use>
  void hash(bool flips, Use use) const {
    SecretVector<Lanes> rows(kColumns);
    for (size_t word = 0; word < kChunkWords; word += 4) {
      for (size_t column = 0; column < kColumns; ++column) {
        std::memcpy(&rows[column], columns_[column] + word, sizeof(Lanes));
      }
      for (size_t first = 0; first < kColumns; first += 32) transpose_bits(&rows[first]);
      for (uint32_t bit = 0; bit < 32; ++bit) {
        Block block;
        for (size_t i = 0; i < 4; ++i) block[i] = rows[32 * i + bit] ^ (flips ? keys_.delta[i] : 0);
        const Lanes place = Lanes{0, 32, 64, 96} + static_cast<uint32_t>(32 * word + bit);
        use(word, bit, hash_rows(block, keys_.salt, place, chunk_));
      }
    }
  }

 private:
  // Column b of a group is the sum of the streams whose place has bit b. Gives the sum of all.
  const uint32_t* fold(size_t group) {
    for (size_t place = 0; place < kSeedsPerGroup; ++place) {
      Generator stream(&keys_.seeds[(group * kSeedsPerGroup + place) * kSeedBytes], chunk_);
      std::ranges::copy(stream.next(), streams_[place]);
    }
    for (size_t bit = 0; bit < kGroupBits; ++bit) {
      uint32_t* __restrict column = columns_[group * kGroupBits + bit];
      std::fill_n(column, kChunkWords, 0);
      const size_t stride = size_t{1} << bit;
      for (size_t place = 0; place < kSeedsPerGroup; place += 2 * stride) {
        uint32_t* __restrict even = streams_[place];
        const uint32_t* __restrict odd = streams_[place + stride];
        for (size_t i = 0; i < kChunkWords; ++i) {
          column[i] ^= odd[i];
          even[i] ^= odd[i];
        }
      }
    }
    return streams_[0];
  }

  const Keys& keys_;
  uint32_t chunk_;
  RowBuffer columns_{kColumns, kChunkWords, Secrecy::kSecret};
  RowBuffer streams_{kSeedsPerGroup, kChunkWords, Secrecy::kSecret};
};

// out ^= the pads' first bits.
void add_bit_pads(uint32_t* out, const Matrix& matrix, bool flips) {
  matrix.hash(flips, [out](size_t word, uint32_t bit, const Block& pads) {
    Lanes bits;
    std::memcpy(&bits, out + word, sizeof bits);
    bits ^= (pads[0] & 1) << bit;
    std::memcpy(out + word, &bits, sizeof bits);
  });
}

// 128 bits modulo at most 2^52 are within 2^-76 of uniform.
void write_residue_pads(int64_t* out, const Matrix& matrix, bool flips, const Residues& ring) {
  matrix.hash(flips, [out, &ring](size_t word, uint32_t bit, const Block& pads) {
    for (size_t lane = 0; lane < 4; ++lane) {
      int64_t residue = 0;
      for (const Lanes& part : pads) {
        LongSum sum;
        sum.add(residue, int64_t{1} << 32);
        sum.add(part[lane]);
        residue = ring.reduce(sum);
      }
      out[32 * (word + lane) + bit] = residue;
    }
  });
}

uint32_t missing_place(const Keys& sender, size_t group) {
  return (sender.delta[group / 8] >> (kGroupBits * (group % 8))) & (kSeedsPerGroup - 1);
}

}  // namespace

void receive_bits(uint32_t* corrections, uint32_t* pads, const Keys& keys, Chunks chunks,
                  const uint32_t* choices) {
  std::fill_n(pads, chunks.count * kChunkWords, 0);
  for (uint32_t k = 0; k < chunks.count; ++k) {
    Matrix matrix(keys, chunks.first + k);
    matrix.fill_as_receiver(corrections + k * kChunkCorrectionWords, choices + k * kChunkWords);
    add_bit_pads(pads + k * kChunkWords, matrix, false);
  }
}

void send_bits(uint32_t* zero_pads, uint32_t* pad_differences, const Keys& keys, Chunks chunks,
               const uint32_t* corrections) {
  std::fill_n(zero_pads, chunks.count * kChunkWords, 0);
  for (uint32_t k = 0; k < chunks.count; ++k) {
    Matrix matrix(keys, chunks.first + k);
    matrix.fill_as_sender(corrections + k * kChunkCorrectionWords);
    add_bit_pads(zero_pads + k * kChunkWords, matrix, false);
    std::copy_n(zero_pads + k * kChunkWords, kChunkWords, pad_differences + k * kChunkWords);
    add_bit_pads(pad_differences + k * kChunkWords, matrix, true);
  }
}

void receive_residues(uint32_t* corrections, int64_t* pads, const Keys& keys, Chunks chunks,
                      const uint32_t* choices, const Residues& ring) {
  for (uint32_t k = 0; k < chunks.count; ++k) {
    Matrix matrix(keys, chunks.first + k);
    matrix.fill_as_receiver(corrections + k * kChunkCorrectionWords, choices + k * kChunkWords);
    write_residue_pads(pads + k * kChunkTransfers, matrix, false, ring);
  }
}

void send_residues(int64_t* zero_pads, int64_t* one_pads, const Keys& keys, Chunks chunks,
                   const uint32_t* corrections, const Residues& ring) {
  for (uint32_t k = 0; k < chunks.count; ++k) {
    Matrix matrix(keys, chunks.first + k);
    matrix.fill_as_sender(corrections + k * kChunkCorrectionWords);
    write_residue_pads(zero_pads + k * kChunkTransfers, matrix, false, ring);
    write_residue_pads(one_pads + k * kChunkTransfers, matrix, true, ring);
  }
}

void select_base_slots(int32_t* slots, const Keys& sender) {
  for (size_t seed = 0; seed < kGroups * kSeedsPerGroup; ++seed) {
    const uint32_t differs = missing_place(sender, seed / kSeedsPerGroup) ^ (seed % kSeedsPerGroup);
    const auto is_wanted = static_cast<int32_t>(words::sign_mask(0 - differs) & 1);
    std::fill_n(slots + seed * kSlotsPerSeed, kSlotsPerSeed, is_wanted);
  }
}

void take_base_slots(Keys& sender, const int32_t* centred_slots) {
  for (size_t slot = 0; slot < kBaseSlots; ++slot) {
    const uint32_t value =
        words::lift_negative(static_cast<uint32_t>(centred_slots[slot]), kBaseModulus);
    sender.seeds[2 * slot] = static_cast<uint8_t>(value);
    sender.seeds[2 * slot + 1] = static_cast<uint8_t>(value >> 8);
  }
  // One conditional swap for each bit of delta moves seed x to place x ^ delta.
  constexpr size_t kGroupBytes = kSeedsPerGroup * kSeedBytes;
  for (size_t column = 0; column < kColumns; ++column) {
    uint8_t* group = &sender.seeds[column / kGroupBits * kGroupBytes];
    const size_t distance = kSeedBytes << (column % kGroupBits);
    const uint32_t mask = delta_mask(sender, column);
    for (size_t i = 0; i < kGroupBytes; ++i) {
      if ((i & distance) != 0) continue;
      const auto change = static_cast<uint8_t>((group[i] ^ group[i + distance]) & mask);
      group[i] ^= change;
      group[i + distance] ^= change;
    }
  }
}

}  // namespace cipherloom::ot

import type { Flag, Handle, Pointer } from './memory.js'

type Words = [words: Pointer, count: number]
type Transfers = [keys: Pointer, firstChunk: number]
type Gates = [wires: Pointer, words: number, gates: Pointer, count: number]
type Triples = [factors: Pointer, pads: Pointer, isServer: Flag]

/** Mirrors grid_exports.cpp, share_exports.cpp and two_party_exports.cpp. */
export interface TwoPartyExports {
  grid_transform_create(prime: number, rows: number, columns: number): Handle
  grids_forward(grids: Pointer, count: number, transform: Handle, filledRows: number): void
  grids_inverse(grids: Pointer, count: number, transform: Handle): void

  shares_affine(...call: [...Words, slope: number, constant: number, modulus: number]): void
  shares_add(...call: [...Words, addends: Pointer, modulus: number]): void
  shares_square(...call: [...Words, modulus: number]): void
  shares_field(...call: [...Words, lowest: number, bits: number, isSigned: Flag]): void
  shares_at_least(...call: [...Words, least: number]): void
  shares_gather(...call: [...Words, shares: Pointer, places: Pointer]): void
  shares_mix(
    ...call: [
      ...Words,
      shares: Pointer,
      starts: Pointer,
      columns: Pointer,
      factors: Pointer,
      modulus: number,
    ]
  ): void
  shares_sample(...call: [...Words, modulus: number, seed: Pointer]): void
  shares_from_doubles(...call: [...Words, values: Pointer]): void
  shares_to_limbs(...call: [...Words, shares: Pointer]): void

  ciphertext_flood(
    out: Pointer,
    ring: Handle,
    x: Pointer,
    publicKey: Pointer,
    bits: number,
    seed: Pointer,
  ): void
  ot_select_base(slots: Pointer, keys: Pointer): void
  ot_take_base(keys: Pointer, slots: Pointer): void
  ot_receive_bits(
    ...call: [
      corrections: Pointer,
      choices: Pointer,
      pads: Pointer,
      ...Transfers,
      chunks: number,
      seed: Pointer,
    ]
  ): void
  ot_send_bits(
    ...call: [
      corrections: Pointer,
      differences: Pointer,
      pads: Pointer,
      ...Transfers,
      chunks: number,
    ]
  ): void
  ot_choose_factors(
    ...call: [corrections: Pointer, ...Words, ...Transfers, bits: Pointer, modulus: number]
  ): void
  ot_offer_factors(
    ...call: [
      offers: Pointer,
      ...Words,
      ...Transfers,
      corrections: Pointer,
      factors: Pointer,
      modulus: number,
    ]
  ): void
  ot_take_offers(...call: [...Words, offers: Pointer, bits: Pointer, modulus: number]): void

  wires_split(rows: Pointer, words: number, values: Pointer, count: number, bits: number): void
  wires_join(
    ...call: [...Words, wires: Pointer, words: number, bitWires: Pointer, bits: number]
  ): void
  wires_xor(...call: Gates): void
  wires_open(...call: [...Gates, ...Triples, opened: Pointer]): void
  wires_finish(...call: [...Gates, ...Triples, own: Pointer, theirs: Pointer]): void
  flags_add_parities(sum: Pointer, flags: Pointer, count: number, seed: Pointer): void
}

import type { Layout } from './layout.js'
import { bitsFor, powersIn } from './slot-arithmetic.js'

/**
 * Where a linear node adds up its rows. A row's home is its position modulo the layout's period,
 * and has no bit in common with `foldMask`. The row owns the slots that differ from its home only
 * in those bits, and one rotate-and-add fold for each bit sums them into the home.
 */
export interface Placement {
  readonly layout: Layout
  /**
   * The period of the plaintext vectors: a multiple of every operand's period and of the layout's.
   * The bits from the layout's period up to the block are all folded, which makes the replicas.
   */
  readonly block: number
  readonly foldMask: number
}

/** Rows with a given residue modulo `stride`; those that share one are told apart by a lane. */
export interface Lanes {
  readonly stride: number
  readonly residue: Int32Array
  readonly lane: Int32Array
  readonly count: number
}

export function assignLanes(anchors: Int32Array, stride: number): Lanes {
  const residue = anchors.map((anchor) => anchor & (stride - 1))
  const used = new Int32Array(stride)
  const lane = residue.map((own) => used[own]++)
  const count = used.reduce((most, lanes) => Math.max(most, lanes), 1)
  return { stride, residue, lane, count }
}

/** Spreads the low bits of value over the given powers of two. */
function deposit(value: number, powers: readonly number[]): number {
  return powers.reduce((sum, power, bit) => sum + ((value >> bit) & 1) * power, 0)
}

export interface PlacementRequest {
  readonly lanes: Lanes
  /** Bits from the lanes' stride up to the source period. */
  readonly foldMask: number
  readonly sourcePeriod: number
  readonly slots: number
  /** Whether the client does the folds, and nothing else reads the result. */
  readonly isOutput: boolean
}

/**
 * Lanes take the unfolded bits below the source period, where diagonals must reach them; then the
 * bits above it, where the source's replicas reach them for free; then further ciphertexts.
 */
export function placeRows(request: PlacementRequest): Placement {
  const { lanes, foldMask, sourcePeriod, slots, isOutput } = request
  const lanePowers = powersIn((sourcePeriod - lanes.stride) & ~foldMask)
  const room = 1 << lanePowers.length
  // An output need not stay compact, so it uses all the replicas before any diagonal.
  const perReplica = isOutput
    ? Math.min(room, Math.ceil((lanes.count * sourcePeriod) / slots))
    : room
  const replicas = Math.ceil(lanes.count / perReplica)
  const block = Math.min(slots, sourcePeriod * 2 ** bitsFor(replicas))
  const replicasPerCiphertext = block / sourcePeriod

  let period = block
  while (!isOutput && (foldMask & (period >> 1)) !== 0) period >>= 1

  // An output's lanes run downwards, so that the left rotations that reach them count up from 0.
  const direction = isOutput ? -1 : 1
  const laneStart = Int32Array.from({ length: lanes.count }, (_, lane) => {
    const replica = Math.floor(lane / perReplica)
    return (
      Math.floor(replica / replicasPerCiphertext) * period +
      (replica % replicasPerCiphertext) * sourcePeriod +
      deposit(direction * (lane % perReplica), lanePowers)
    )
  })
  const position = lanes.lane.map((lane, row) => laneStart[lane] + lanes.residue[row])
  const ciphertexts = Math.ceil(replicas / replicasPerCiphertext)
  return { layout: { period, ciphertexts, position }, block, foldMask }
}

/** The same layout from sources of a longer period: the bits in between are folded too. */
export function widen(placement: Placement, sourcePeriod: number): Placement {
  const { layout, block, foldMask } = placement
  if (sourcePeriod <= block) return placement
  return { layout, block: sourcePeriod, foldMask: foldMask | (sourcePeriod - block) }
}

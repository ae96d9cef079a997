import { MAX_CIPHERTEXTS } from './cost.js'
import { gatherInput, groupings } from './gather.js'
import { commonPeriod, dataBits, type Layout, type Operand, type Pattern } from './layout.js'
import { assignLanes, type Lanes, type Placement, placeRows, widen } from './placement.js'
import { bitsFor } from './slot-arithmetic.js'
import { findAnchors, type Supports } from './supports.js'

/** One way to evaluate a linear node. Every candidate is right; they differ only in cost. */
export interface Candidate {
  readonly placement: Placement
  readonly operands: readonly Operand[]
  /** Whether the rows keep the geometry of their windows, which a following convolution needs. */
  readonly regular: boolean
}

export interface Target {
  readonly rows: number
  readonly slots: number
  readonly isOutput: boolean
}

/** A term whose source is the input, which the client can still lay out in any way. */
export interface InputTerm {
  readonly term: number
  readonly pattern: Pattern
}

/** Trades diagonals for folds, one bit at a time; with and without folding idle bits. */
function* placements(
  lanes: Lanes,
  operands: readonly Operand[],
  { slots, isOutput }: Target,
): Generator<Placement> {
  const sourcePeriod = commonPeriod(operands)
  const data = operands.reduce((bits, operand) => bits | dataBits(operand.layout), 0)
  const foldMasks = new Set<number>()
  const widest = Math.min(sourcePeriod, lanes.stride * 2 ** bitsFor(lanes.count))
  for (let firstFold = widest; firstFold >= lanes.stride; firstFold >>= 1) {
    foldMasks.add(sourcePeriod - firstFold).add((sourcePeriod - firstFold) & data)
  }
  for (const foldMask of foldMasks) {
    const placement = placeRows({ lanes, foldMask, sourcePeriod, slots, isOutput })
    if (placement.layout.ciphertexts <= MAX_CIPHERTEXTS) yield placement
  }
}

/** For a node that reads only the input: rows in groups that share copies of their inputs. */
export function* gatheredCandidates(
  { term, pattern }: InputTerm,
  supports: Supports,
  target: Target,
): Generator<Candidate> {
  for (const { groupOf, groups, regular } of groupings(supports)) {
    const lanes = assignLanes(groupOf, Math.min(target.slots, 1 << bitsFor(groups)))
    const operands = [gatherInput(term, pattern, lanes.residue, lanes.stride, target.slots)]
    if (operands[0].layout.ciphertexts > MAX_CIPHERTEXTS) continue
    for (const placement of placements(lanes, operands, target)) {
      yield { placement, operands, regular }
    }
  }
}

/**
 * For sources that already have layouts. Rows stay near their sources in `guide` modulo a stride;
 * a stride of 1 ignores the sources' places and is the hybrid method for dense matrices.
 */
export function* anchoredCandidates(
  operands: readonly Operand[],
  guide: { readonly operand: Operand; readonly supports: Supports } | undefined,
  target: Target,
): Generator<Candidate> {
  const anchors =
    guide === undefined || guide.supports.firstRow.length <= 1
      ? new Int32Array(target.rows)
      : findAnchors(guide.operand.pattern, guide.supports, guide.operand.layout)
  const longest = anchors.some((anchor) => anchor !== 0) ? commonPeriod(operands) : 1
  for (let stride = longest; stride >= 1; stride >>= 1) {
    for (const placement of placements(assignLanes(anchors, stride), operands, target)) {
      yield { placement, operands, regular: stride > 1 }
    }
  }
}

/** For a node that must match the other factor of a product: only the folds are left to choose. */
export function* matchingCandidates(
  operands: readonly Operand[],
  layout: Layout,
): Generator<Candidate> {
  const idle = (layout.period - 1) & ~dataBits(layout)
  const foldMasks = new Set<number>()
  for (let end = layout.period; end >= 1; end >>= 1) foldMasks.add(idle & (end - 1))
  for (const foldMask of foldMasks) {
    const placement = widen({ layout, block: layout.period, foldMask }, commonPeriod(operands))
    yield { placement, operands, regular: false }
  }
}

/** Adds a term on the input to a candidate whose rows are placed already. */
export function* withInputTerm(
  { placement, operands, regular }: Candidate,
  { term, pattern }: InputTerm,
  slots: number,
): Generator<Candidate> {
  const { period, position } = placement.layout
  for (let stride = period; stride >= 1; stride >>= 1) {
    const operand = gatherInput(term, pattern, position, stride, slots)
    if (operand.layout.ciphertexts > MAX_CIPHERTEXTS) continue
    const widened = widen(placement, operand.layout.period)
    yield { placement: widened, operands: [...operands, operand], regular }
  }
}

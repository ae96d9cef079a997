// The public numbers of a SHIELD filter, and the parameters and sizes that follow from them.
import {
  levelsFor,
  planSelectors,
  SELECTOR_RING,
  type SelectorPlan,
} from '../../../../analysis/selector-plan.js'
import { ByteReader, ByteWriter } from '../../../../runtime/bytes.js'
import { MOST_LABELS } from '../../filter/labels.js'
import type { Hashing } from './hashes.js'
import {
  HASH_BITS,
  MOST_FILTER_WORDS,
  MOST_MAIL_WORDS,
  WORDS_PER_BLOCK,
  WORDS_PER_GROUP,
} from './limits.js'

const MOST_PLAIN_BITS = 24

export interface Shape extends Hashing {
  readonly isEncrypted: boolean
  readonly scores: number
  /** Scores are computed modulo 2^plainBits. */
  readonly plainBits: number
  readonly filterWords: number
  /** The most distinct words of a mail, in whole blocks. */
  readonly mailWords: number
  /** Ties an encrypted filter to the labels that its scores stand for. Empty for a clear one. */
  readonly labelDigest: Uint8Array
}

/** What the filter fixes. The longest mail follows from it. */
export type FilterShape = Omit<Shape, 'mailWords'>

type Layout = Pick<Shape, 'scores'>

/** A word's weights lie side by side, in a slot of this many coefficients. */
export const slotWidth = ({ scores }: Layout): number => 2 ** levelsFor(scores)

/** The lowest bits of a hash name a slot. The others are matched one by one. */
export const slotBits = (layout: Layout): number =>
  Math.log2(SELECTOR_RING.degree / slotWidth(layout))

/** The first coefficient of a hash's slot. */
export const slotStart = (layout: Layout, hash: number): number =>
  (hash % 2 ** slotBits(layout)) * slotWidth(layout)

/** The products whose noise one word of a mail brings into the score. */
export function noisyProducts(shape: FilterShape): number {
  // Every encrypted word adds its chain, and its weights' fresh noise, which is below a product's.
  const matching = shape.hashBits - slotBits(shape)
  return slotBits(shape) + (shape.isEncrypted ? shape.filterWords * (2 * matching + 1) : matching)
}

/** Undefined if the longest mail would be too noisy. */
export function planOf(shape: Shape): SelectorPlan | undefined {
  return planSelectors({
    plainModulus: 2 ** shape.plainBits,
    bits: WORDS_PER_GROUP * shape.hashBits,
    products: shape.mailWords * noisyProducts(shape),
    replies: 1,
    key: 'public',
  })
}

export function writeShape(shape: Shape): Uint8Array {
  return new ByteWriter()
    .u8(Number(shape.isEncrypted))
    .u8(shape.scores)
    .u8(shape.hashBits)
    .u8(shape.plainBits)
    .u16(shape.filterWords)
    .u16(shape.mailWords)
    .u32(shape.salt)
    .block(shape.labelDigest)
    .finish()
}

export function readShape(description: Uint8Array): { shape: Shape; plan: SelectorPlan } {
  const body: ByteReader = new ByteReader(description, "gsw method's description")
  const shape = {
    isEncrypted: body.u8() > 0,
    scores: body.u8(),
    hashBits: body.u8(),
    plainBits: body.u8(),
    filterWords: body.u16(),
    mailWords: body.u16(),
    salt: body.u32(),
    labelDigest: body.block(),
  }
  body.end()
  const ranges = [
    [shape.scores, 1, MOST_LABELS],
    [shape.hashBits, HASH_BITS.least, HASH_BITS.most],
    [shape.plainBits, 1, MOST_PLAIN_BITS],
    [shape.filterWords, 1, MOST_FILTER_WORDS[shape.isEncrypted ? 'encrypted' : 'clear']],
    [shape.mailWords, WORDS_PER_BLOCK, MOST_MAIL_WORDS],
  ]
  body.expect(
    ranges.every(([value, least, most]) => value >= least && value <= most) &&
      shape.mailWords % WORDS_PER_BLOCK === 0,
    'its sizes are impossible',
  )
  const plan = planOf(shape)
  body.expect(plan !== undefined, 'its scores would not decrypt')
  return { shape, plan }
}

// The counts that fix a table's parameters, and their limits. docs/lookup.md states them.
import {
  levelsFor,
  planSelectors,
  SELECTOR_RING,
  type SelectorPlan,
} from '../../analysis/selector-plan.js'

const PLAIN_MODULUS = 2 ** 16
export const POLYNOMIAL_BYTES = 2 * SELECTOR_RING.degree

export const MOST_ROWS = 4_000_000
export const MOST_COLUMNS = 1024
export const MOST_NAME_BYTES = 1024
/** Of all rows, before they are padded into buckets. */
export const MOST_ROW_BYTES = 256 * 2 ** 20
/** With the padding. A server holds a copy for each worker, and two more. */
export const MOST_TABLE_BYTES = 384 * 2 ** 20
/** A reply is about three times its bucket. */
export const MOST_BUCKET_BYTES = 4 * 2 ** 20
/** With 256, the noise of expansion leaves no room for 16-bit plaintexts. */
export const MOST_CHOICES = 128

export interface Shape {
  readonly buckets: number
  /** The polynomials of a bucket, each with its own ciphertext in a reply. */
  readonly parts: number
  /** Buckets come in groups of this many. Bits select a group, and a one-hot choice a place in it. */
  readonly choices: number
}

export const groupsOf = ({ buckets, choices }: Shape): number => Math.ceil(buckets / choices)

export const groupBitsOf = (shape: Shape): number => levelsFor(groupsOf(shape))

export const tableBytesOf = ({ buckets, parts }: Shape): number =>
  buckets * parts * POLYNOMIAL_BYTES

/** Where a polynomial starts in the table, in bytes. Those that are weighed together are adjacent. */
export const offsetOf = ({ buckets }: Shape, bucket: number, part: number): number =>
  (part * buckets + bucket) * POLYNOMIAL_BYTES

/** Undefined if the shape passes a limit. */
export function selectorsFor(shape: Shape): SelectorPlan | undefined {
  const { buckets, parts, choices } = shape
  const isBounded =
    Math.min(parts, choices) >= 1 &&
    choices <= Math.min(buckets, MOST_CHOICES) &&
    parts * POLYNOMIAL_BYTES <= MOST_BUCKET_BYTES &&
    tableBytesOf(shape) <= MOST_TABLE_BYTES
  if (!isBounded) return undefined
  const bits = groupBitsOf(shape)
  return planSelectors({
    plainModulus: PLAIN_MODULUS,
    bits,
    choices,
    products: bits,
    replies: parts,
    key: 'secret',
  })
}

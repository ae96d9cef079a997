// Chooses how many buckets there are, how large, and the salt that makes every key's rows fit.
import { CipherloomError } from '../../runtime/errors.js'
import { bucketOf } from './hashing.js'
import {
  groupBitsOf,
  groupsOf,
  MOST_BUCKET_BYTES,
  MOST_CHOICES,
  MOST_TABLE_BYTES,
  POLYNOMIAL_BYTES,
  type Shape,
} from './shape.js'

export interface Layout extends Shape {
  readonly salt: number
}

/**
 * Costs, in units of weighing one polynomial. Larger buckets fill more evenly, so they need less
 * padding, but each part must travel: it is charged as on a line of about 30 Mbit/s.
 */
const COST = { choice: 7, bit: 40, selection: 9, part: 250 }

/** Of the number of buckets, from one try to the next. */
const GROWTH = 1.03
/** Each try places about this many keys: a small table can afford many salts, and gains most. */
const PLACEMENTS = 2 ** 17
const MOST_SALTS = 64

/** `keySizes` gives the bytes that each fingerprint brings to its bucket. */
export function chooseLayout(keySizes: ReadonlyMap<number, number>): Layout {
  const [fingerprints, sizes] = [
    Int32Array.from(keySizes.keys()),
    Int32Array.from(keySizes.values()),
  ]
  const total = sizes.reduce((sum, size) => sum + size, 0)
  const largest = sizes.reduce((most, size) => Math.max(most, size), 1)
  let best: Layout | undefined
  for (const parts of partCounts(Math.ceil(largest / POLYNOMIAL_BYTES))) {
    const capacity = parts * POLYNOMIAL_BYTES
    const fewest = Math.max(1, Math.ceil(total / capacity))
    for (const buckets of growing(fewest, Math.floor(MOST_TABLE_BYTES / capacity), GROWTH)) {
      const shape = cheapestShape(buckets, parts)
      if (best && costOf(shape) >= costOf(best)) break
      const salt = findSalt(fingerprints, sizes, buckets, capacity)
      if (salt !== undefined) best = { ...shape, salt }
    }
  }
  if (best) return best
  throw new CipherloomError(
    'LIMIT_EXCEEDED',
    `Some keys have so many rows that the buckets would pass ${MOST_TABLE_BYTES / 2 ** 20} MiB. ` +
      'Choose a key that repeats less, add a date or a page number to it, or split the table.',
  )
}

function partCounts(fewest: number): Iterable<number> {
  return growing(fewest, MOST_BUCKET_BYTES / POLYNOMIAL_BYTES, 1.25)
}

/** Whole numbers in about this ratio, with both ends. */
function* growing(first: number, last: number, ratio: number): Generator<number> {
  for (let count = first; count < last; count = Math.ceil(count * ratio)) yield count
  if (first <= last) yield last
}

function cheapestShape(buckets: number, parts: number): Shape {
  return Array.from({ length: Math.min(buckets, MOST_CHOICES) }, (_, at) => ({
    buckets,
    parts,
    choices: at + 1,
  })).reduce((best, shape) => (costOf(shape) < costOf(best) ? shape : best))
}

function costOf(shape: Shape): number {
  const eachPart = shape.buckets + COST.selection * (groupsOf(shape) - 1) + COST.part
  return COST.choice * shape.choices + COST.bit * groupBitsOf(shape) + shape.parts * eachPart
}

function findSalt(
  fingerprints: Int32Array,
  sizes: Int32Array,
  buckets: number,
  capacity: number,
): number | undefined {
  const loads = new Int32Array(buckets)
  const salts = Math.min(MOST_SALTS, Math.ceil(PLACEMENTS / sizes.length))
  // Buckets are ranges of the hash, so keys that meet under a salt would meet at the next count too.
  for (let salt = buckets * MOST_SALTS; salt < buckets * MOST_SALTS + salts; salt++) {
    loads.fill(0)
    let placed = 0
    for (; placed < sizes.length; placed++) {
      const bucket = bucketOf(fingerprints[placed], salt, buckets)
      loads[bucket] += sizes[placed]
      if (loads[bucket] > capacity) break
    }
    if (placed === sizes.length) return salt
  }
  return undefined
}

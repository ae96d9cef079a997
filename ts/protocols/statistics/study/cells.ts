import { readyBounds } from './cis.js'
import { bitLength } from './decimal.js'
import { Layout } from './layout.js'
import type { Study } from './types.js'

/**
 * The width of each cell: no party's cell is negative, and the sum over all parties is below
 * 2^bits. The limits on digits, rows and parties keep every width at 240 or less.
 */
export function cellBits(study: Study): number[] {
  return partyBounds(study).map((bound) => bitLength(bound * BigInt(study.parties)))
}

/** The most that one party puts in each cell. */
export function partyBounds(study: Study): bigint[] {
  if (study.template) return readyBounds(study)
  return new Layout(study).bounds.map((bound) => bound * BigInt(study.maxRows))
}

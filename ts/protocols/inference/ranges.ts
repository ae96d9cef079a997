// The `range` option: one pair for all input values, or one for each feature.
import { invalidArgument } from '../../runtime/arguments.js'
import type { Range } from './types.js'

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)

export function checkRange(range: unknown): Range | Range[] {
  if (Array.isArray(range) && isList(range[0])) return Array.from(range, checkFeatureRange)
  const pair = toPair(range)
  if (pair && pair[0] < pair[1]) return pair
  throw invalidArgument(
    'inference.compile needs range: [least, greatest], two finite numbers that bound every input value, such as [0, 1]. Trees and interactive networks may have one such pair for each feature.',
  )
}

export function networkRange(range: Range | Range[]): Range {
  if (isPair(range)) return range
  throw invalidArgument(
    'Only trees and interactive: true take one range for each feature. Otherwise give one range that holds them all, and the samples option.',
  )
}

export function featureRanges(range: Range | Range[], features: number): Range[] {
  if (isPair(range)) return new Array<Range>(features).fill(range)
  if (range.length === features) return range
  throw invalidArgument(
    `The model has ${features} features, but range has ${range.length}. Give one range for each, or one pair for all.`,
  )
}

export const isPair = (range: Range | Range[]): range is Range => typeof range[0] === 'number'

/** A feature that never varies may have equal ends. */
function checkFeatureRange(range: unknown, feature: number): Range {
  const pair = toPair(range)
  if (pair && pair[0] <= pair[1]) return pair
  throw invalidArgument(
    `The range of feature ${feature} must be [least, greatest], two finite numbers in that order.`,
  )
}

function toPair(range: unknown): Range | undefined {
  if (!isList(range) || range.length !== 2) return undefined
  const [low, high] = [range[0], range[1]]
  const fits = typeof low === 'number' && typeof high === 'number' && Number.isFinite(high - low)
  return fits ? [low, high] : undefined
}

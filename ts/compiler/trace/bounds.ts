// The range of an operation's result, by interval arithmetic, and the rounding that doubles add.
import type { Bounds, Computed } from './operations.js'
import { type Arithmetic, greater, largestOf, lesser, rowNormOf, type Scalar } from './scalars.js'

type Interval = readonly [Scalar, Scalar]

export function boundsOf(action: Computed, size: number, arithmetic: Arithmetic): Bounds {
  const intervalAt = intervalsOf(action, arithmetic)
  const low = new Array<Scalar>(size)
  const high = new Array<Scalar>(size)
  for (let i = 0; i < size; i++) [low[i], high[i]] = intervalAt(i)
  return { low, high }
}

function intervalsOf(action: Computed, { add, multiply }: Arithmetic): (i: number) => Interval {
  const { low, high } = action.source
  const scaled = (i: number, factor: Scalar): Interval => {
    const ends = [multiply(low[i], factor), multiply(high[i], factor)] as const
    return factor < 0 ? [ends[1], ends[0]] : ends
  }
  switch (action.kind) {
    case 'add':
      return (i) => [add(low[i], action.other.low[i]), add(high[i], action.other.high[i])]
    case 'multiply':
      return (i) => {
        if (action.other === action.source) {
          const squares = [multiply(low[i], low[i]), multiply(high[i], high[i])] as const
          return [low[i] < 0 && high[i] > 0 ? 0 : lesser(...squares), greater(...squares)]
        }
        const [x, y] = [scaled(i, action.other.low[i]), scaled(i, action.other.high[i])]
        return [lesser(x[0], y[0]), greater(x[1], y[1])]
      }
    case 'shift':
      return (i) => {
        const value = action.values[i % action.values.length]
        return [add(low[i], value), add(high[i], value)]
      }
    case 'scale':
      return (i) => scaled(i, action.values[i % action.values.length])
    case 'transform':
      return (row) =>
        action.rows[row].reduce<Interval>(
          (sum, weight, i) => {
            const term = scaled(i, weight)
            return [add(sum[0], term[0]), add(sum[1], term[1])]
          },
          [0, 0],
        )
    case 'repeat':
      return () => [low[action.index], high[action.index]]
    case 'lookup': {
      const ends = [Math.min(...action.table), Math.max(...action.table)] as const
      return () => ends
    }
  }
}

/** Each rounding errs by at most EPSILON / 2 of its result, so this has a factor of 2 to spare. */
export function roundingOf(action: Computed): number {
  const { magnitude, rounding } = action.source
  const once = rounding + Number.EPSILON * magnitude
  switch (action.kind) {
    case 'add':
      return once + action.other.rounding + Number.EPSILON * action.other.magnitude
    case 'multiply':
      return once * action.other.magnitude + action.other.rounding * (magnitude + rounding)
    case 'shift':
      return once + Number.EPSILON * largestOf(action.values)
    case 'scale':
      return once * largestOf(action.values)
    case 'transform':
      return rowNormOf(action.rows) * (rounding + action.source.size * Number.EPSILON * magnitude)
    default:
      return rounding
  }
}

export function magnitudeOf({ low, high }: Bounds): number {
  return Math.max(largestOf(low), largestOf(high))
}

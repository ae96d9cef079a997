import { sizeOf } from '../../runtime/shape.js'
import { between, type Random, seededRandom } from '../random.js'
import type { Range } from './types.js'

/** Shorter axes are channels or columns of a table, whose neighbours need not be alike. */
const SHORTEST_SMOOTH_AXIS = 8

/** Smaller inputs would often be blank if they were sparse. */
const LEAST_SPARSE_SIZE = 64

type Kind = 'noise' | 'smooth' | 'patches' | 'lines'

const DENSE_KINDS: readonly Kind[] = ['noise', 'smooth']
/** Dense inputs excite a model the most, so a fifth of them is enough to count. */
const ALL_KINDS: readonly Kind[] = [
  ...DENSE_KINDS,
  ...Array.from({ length: 8 }, (_, n): Kind => (n % 2 ? 'lines' : 'patches')),
]

/**
 * Stand-ins for real inputs: white noise, smooth fields, and patches and lines on a flat
 * background. Every element is treated alike, and nothing is taken from the model.
 */
export function generateInputs(
  shape: readonly number[],
  [low, high]: Range,
  count: number,
  seed: number,
): Float64Array[] {
  const random = seededRandom(seed)
  const size = sizeOf(shape)
  const kinds = kindsFor(size)
  const clamp = (value: number): number => Math.min(Math.max(value, low), high)
  return Array.from({ length: count }, (_, index) => {
    const kind = kinds[index % kinds.length]
    if (kind === 'noise') return new Float64Array(size).map(() => clamp(between(random, low, high)))
    const field = smoothField(shape, size, random)
    if (kind === 'smooth') {
      const level = between(random, 0.25, 0.75)
      const contrast = between(random, 0.05, 0.3)
      return field.map((value) => clamp(low + (high - low) * (level + contrast * value)))
    }
    // Empty parts of real data are zero, or the range's low end once they are normalized.
    const background = random() < 0.5 ? low : clamp(0)
    const peak = background === high || (background > low && random() < 0.5) ? low : high
    const sharpness = between(random, 1, 4)
    const level = between(random, 0.5, 1.5)
    return field.map((value) => {
      const height = kind === 'patches' ? value - level : 1 - 2.5 * Math.abs(value - level)
      return clamp(background + (peak - background) * Math.max(0, sharpness * height))
    })
  })
}

/** Splits what `generateInputs` gave into the dense inputs and any sparse ones. */
export function groupByDensity(inputs: readonly Float64Array[]): Float64Array[][] {
  const kinds = kindsFor(inputs[0].length)
  const isDense = (index: number): boolean => DENSE_KINDS.includes(kinds[index % kinds.length])
  const groups = [true, false].map((dense) => inputs.filter((_, index) => isDense(index) === dense))
  return groups.filter((group) => group.length > 0)
}

function kindsFor(size: number): readonly Kind[] {
  return size < LEAST_SPARSE_SIZE ? DENSE_KINDS : ALL_KINDS
}

/** Blurred white noise with mean 0 and variance 1. */
function smoothField(shape: readonly number[], size: number, random: Random): Float64Array {
  let field: Float64Array = new Float64Array(size).map(() => Math.sqrt(3) * between(random, -1, 1))
  const smoothness = random()
  let stride = size
  for (const length of shape) {
    stride /= length
    if (length < SHORTEST_SMOOTH_AXIS) continue
    const deviation = Math.min(length / 8, 8) ** smoothness
    field = blur(field, length, stride, deviation)
  }
  return field
}

/** A Gaussian blur along one axis, wrapping around. It keeps the variance of white noise. */
function blur(
  field: Float64Array,
  length: number,
  stride: number,
  deviation: number,
): Float64Array {
  const radius = Math.ceil(2.5 * deviation)
  const taps = new Float64Array(2 * radius + 1).map((_, tap) =>
    Math.exp(-(((tap - radius) / deviation) ** 2) / 2),
  )
  const norm = Math.hypot(...taps)
  const blurred = new Float64Array(field.length)
  for (let i = 0; i < field.length; i++) {
    let position = Math.floor(i / stride) % length
    const first = i - position * stride
    let sum = 0
    for (let tap = 0; tap < taps.length; tap++) {
      sum += taps[tap] * field[first + position * stride]
      if (++position === length) position = 0
    }
    blurred[i] = sum / norm
  }
  return blurred
}

import type { RingShape } from './core.js'
import { largestPrimes, product, range } from './integers.js'

export type Shape = Required<RingShape> & {
  readonly name: string
  readonly auxiliaryPrimes: readonly number[]
}

export function shapeOf(
  degree: number,
  primeBits: readonly number[],
  { special = 0, primesPerGroup = 1, digitsPerGroup = 1 },
): Shape {
  const count = primeBits.length
  const pools = new Map(
    [...new Set(primeBits)].map((bits) => [bits, largestPrimes(bits, degree, count)]),
  )
  const primes = primeBits.flatMap((bits, i) => pools.get(bits)?.[i] ?? [])
  const others = largestPrimes(30, degree, 2 * count + special).slice(count)
  return {
    name:
      `degree ${degree}, ${count} + ${special} primes, ` +
      `groups of ${primesPerGroup} in ${digitsPerGroup} digits`,
    degree,
    primes,
    specialPrimes: others.slice(count),
    auxiliaryPrimes: others.slice(0, count),
    primesPerGroup,
    digitsPerGroup,
  }
}

/** Small enough for schoolbook arithmetic. */
export const SMALL_SHAPES = [
  shapeOf(32, [30, 29, 28], {}),
  shapeOf(32, [30, 30, 30, 30, 30], { primesPerGroup: 2 }),
  shapeOf(64, [30, 27, 30], { special: 1 }),
  shapeOf(32, [30, 28, 27, 29], { special: 1, primesPerGroup: 2 }),
  shapeOf(32, [30, 30, 29, 29, 27], { special: 2, primesPerGroup: 2 }),
  shapeOf(32, [30, 30, 30, 28, 28, 28, 27], { special: 2, primesPerGroup: 3 }),
  shapeOf(32, [30, 30], { digitsPerGroup: 2 }),
  shapeOf(64, [30], { digitsPerGroup: 4 }),
  shapeOf(32, [30, 27], { digitsPerGroup: 6 }),
  shapeOf(32, [29, 30, 27], { special: 1, digitsPerGroup: 3 }),
  // More digits and primes than one lazy sum takes.
  shapeOf(32, new Array(10).fill(30), { special: 1 }),
]

export const levelsOf = (shape: Shape) => range(shape.primes.length, 1)

export function groupsAt(shape: Shape, level: number): number[][] {
  const width = shape.primesPerGroup
  return range(Math.ceil(level / width)).map((group) =>
    shape.primes.slice(group * width, Math.min((group + 1) * width, level)),
  )
}

export const fieldBits = (shape: Shape) => Math.ceil(30 / shape.digitsPerGroup)

/** Seven deviations of what key switching adds to a coefficient of the phase. */
export function switchingNoiseBound(shape: Shape, level: number): number {
  const { degree, digitsPerGroup, specialPrimes } = shape
  const digitVariances = groupsAt(shape, level).map((group) => {
    const width = digitsPerGroup > 1 ? 2 ** fieldBits(shape) : Number(product(group))
    return (group.length * digitsPerGroup * (width / Number(product(specialPrimes))) ** 2) / 12
  })
  const fromErrors = 10.5 * degree * digitVariances.reduce((x, y) => x + y)
  const fromRounding = (specialPrimes.length * (1 + (2 * degree) / 3)) / 12
  return 7 * Math.sqrt(fromErrors + fromRounding)
}

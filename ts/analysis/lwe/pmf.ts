// Distributions on the integers. Only non-negative numbers are added and multiplied, so each
// probability keeps its relative precision however small it is. An FFT would lose all below 2^-53.

/** `masses[i]` is the probability of `least + i`. */
export interface Pmf {
  readonly least: number
  readonly masses: Float64Array
}

export function constant(value: number): Pmf {
  return { least: value, masses: Float64Array.of(1) }
}

/** Drops the values at either end that are less likely than `floor`. */
export function trim({ least, masses }: Pmf, floor: number): Pmf {
  const first = masses.findIndex((mass) => mass >= floor)
  const last = masses.findLastIndex((mass) => mass >= floor)
  return { least: least + first, masses: masses.subarray(first, last + 1) }
}

/** The sum of independent draws from `a` and `b`. */
export function convolve(a: Pmf, b: Pmf): Pmf {
  const masses = new Float64Array(a.masses.length + b.masses.length - 1)
  for (let at = 0; at < masses.length; at++) masses[at] = diagonal(a.masses, b.masses, at)
  return { least: a.least + b.least, masses }
}

/** As `convolve` in half the time, for distributions that are symmetric about zero. */
export function convolveSymmetric(a: Pmf, b: Pmf): Pmf {
  const masses = new Float64Array(a.masses.length + b.masses.length - 1)
  for (let low = 0, high = masses.length - 1; low <= high; low++, high--) {
    masses[low] = masses[high] = diagonal(a.masses, b.masses, low)
  }
  return { least: a.least + b.least, masses }
}

/** The product of independent draws from `a` and `b`. */
export function multiply(a: Pmf, b: Pmf): Pmf {
  const reach = largestMagnitude(a) * largestMagnitude(b)
  const masses = new Float64Array(2 * reach + 1)
  a.masses.forEach((massA, i) => {
    b.masses.forEach((massB, j) => {
      masses[reach + (a.least + i) * (b.least + j)] += massA * massB
    })
  })
  return { least: -reach, masses }
}

function largestMagnitude({ least, masses }: Pmf): number {
  return Math.max(-least, least + masses.length - 1)
}

/** The sum of a[i] b[at - i]. Two accumulators let the additions overlap. */
function diagonal(a: Float64Array, b: Float64Array, at: number): number {
  const last = Math.min(at, a.length - 1)
  let i = Math.max(0, at - b.length + 1)
  let even = 0
  let odd = 0
  for (; i < last; i += 2) {
    even += a[i] * b[at - i]
    odd += a[i + 1] * b[at - i - 1]
  }
  return even + odd + (i === last ? a[i] * b[at - i] : 0)
}

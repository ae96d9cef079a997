/** Where `isPast` turns true in [low, high], to 2^-steps of that range and never before it. */
export function bisect(
  low: number,
  high: number,
  isPast: (x: number) => boolean,
  steps = 60,
): number {
  let [before, past] = [low, high]
  for (let step = 0; step < steps; step++) {
    const middle = (before + past) / 2
    if (isPast(middle)) past = middle
    else before = middle
  }
  return past
}

export function sum(values: Iterable<number>): number {
  let total = 0
  for (const value of values) total += value
  return total
}

/** The z at which `normalTail` is this, for a probability from 10^-23 to a half. */
export function normalQuantile(tail: number): number {
  return bisect(0, 10, (z) => normalTail(z) <= tail)
}

/** Pr[Z > z] for a standard normal and z >= 0, with a relative error below 1e-12. */
export function normalTail(z: number): number {
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)
  if (z < 2) {
    let series = 0
    for (let odd = 1, term = z; odd < 80; odd += 2, term *= (z * z) / odd) series += term
    return 0.5 - density * series
  }
  // Laplace's continued fraction, because the series would cancel to nothing out here.
  let fraction = z
  for (let depth = 120; depth > 0; depth--) fraction = z + depth / fraction
  return density / fraction
}

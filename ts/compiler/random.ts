/** Returns numbers spread evenly over [0, 1). */
export type Random = () => number

/** A counter through an integer hash: repeatable on every platform, and useless for secrets. */
export function seededRandom(seed: number): Random {
  let counter = Math.imul(seed, 0x632be5ab)
  return () => {
    counter = (counter + 0x9e3779b9) | 0
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b)
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35)
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32
  }
}

export function between(random: Random, low: number, high: number): number {
  return low + (high - low) * random()
}

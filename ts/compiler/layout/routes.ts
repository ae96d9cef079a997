import { PRICE } from './cost.js'
import { powersIn, slotDifference } from './slot-arithmetic.js'

/** One rotation step, from the source rotated by `from` to the source rotated by `to`. */
export interface Hop {
  readonly from: number
  readonly to: number
  readonly key: number
}

/** The non-adjacent form: the fewest signed powers of two that add up to value. */
function signedPowers(value: number): number[] {
  const powers: number[] = []
  for (let rest = value; rest !== 0; ) {
    const lowest = rest & -rest
    const power = (rest & (2 * lowest)) === 0 ? lowest : -lowest
    powers.push(power)
    rest -= power
  }
  return powers
}

/**
 * Composes rotations from keys, and remembers the keys that it has called for. The only keys are
 * the row swap and powers of two to either side, so there are fewer than 2 log2(slots) of them.
 */
export class Router {
  readonly keys: Set<number>

  constructor(
    private readonly rowLength: number,
    knownKeys: Iterable<number>,
  ) {
    this.keys = new Set(knownKeys)
  }

  /** The keys that take a vector of this period from being rotated by `from` to `to`. */
  route(from: number, to: number, period: number): number[] {
    const route = this.cheapestRoute(from, to, period)
    for (const key of route) this.keys.add(key)
    return route
  }

  /** Hops that reach every amount (rising) from 0; each starts at 0 or at an earlier hop's end. */
  tree(amounts: readonly number[], period: number): Hop[] {
    const hops: Hop[] = []
    const reached = new Set([0])
    const hoisted = new Set<number>()
    const reach = (to: number, route: readonly number[]): void => {
      if (reached.has(to)) return
      const key = route[route.length - 1]
      const from = slotDifference(to, key, period, this.rowLength)
      reach(from, route.slice(0, -1))
      hops.push({ from, to, key })
      reached.add(to)
      hoisted.add(from)
      this.keys.add(key)
    }
    const keyFrom = (starts: ReadonlySet<number>, to: number): number | undefined => {
      for (const key of this.keys) {
        if (starts.has(slotDifference(to, key, period, this.rowLength))) return key
      }
      return undefined
    }

    let previous = 0
    for (const amount of amounts) {
      const key = keyFrom(hoisted, amount) ?? keyFrom(reached, amount)
      const routes =
        key === undefined
          ? [previous, 0].map((from) => this.cheapestRoute(from, amount, period))
          : [[key]]
      reach(amount, this.cheapest(routes))
      previous = amount
    }
    return hops
  }

  private cheapestRoute(from: number, to: number, period: number): number[] {
    const { rowLength } = this
    const rotation = slotDifference(to, from, period, rowLength)
    const binary = powersIn(rotation)
    if (binary.length <= 1) return binary
    const signed = signedPowers(rotation % rowLength)
      .filter((power) => Math.abs(power) < Math.min(period, rowLength))
      .map((power) => power & (rowLength - 1))
    return this.cheapest([binary, rotation < rowLength ? signed : [...signed, rowLength]])
  }

  private cheapest(routes: number[][]): number[] {
    const price = (route: number[]): number =>
      route.reduce((sum, key) => sum + PRICE.rotation + (this.keys.has(key) ? 0 : PRICE.key), 0)
    return routes.reduce((best, route) => (price(route) < price(best) ? route : best))
  }
}

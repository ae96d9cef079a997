import type { Candidate } from './candidates.js'
import { PRICE } from './cost.js'
import { type Circumstances, estimatePrice } from './linear-plan.js'

interface Entry<Origin> {
  readonly candidate: Candidate
  readonly circumstances: Circumstances
  readonly origin: Origin
  readonly shape: string
  /** Estimated, with the origin's included. */
  readonly price: number
}

/** A dearer candidate stays in the running up to this price, as it may make later nodes cheaper. */
function withSlack(price: number): number {
  return 2 * price + 2 * PRICE.inputCiphertext
}

/** What a later node notices most about a candidate's result. */
function shapeOf({ placement, regular }: Candidate): string {
  return `${placement.layout.ciphertexts} x ${placement.layout.period} ${regular}`
}

/** Keeps the cheapest candidate of each shape, for the `width` cheapest shapes. */
export class Shortlist<Origin extends { readonly price: number }> {
  /** Cheapest first. */
  entries: readonly Entry<Origin>[] = []

  constructor(private readonly width: number) {}

  /** `origin` is the choice for the earlier nodes that the candidate builds on. */
  offer(candidate: Candidate, circumstances: Circumstances, origin: Origin): void {
    const shape = shapeOf(candidate)
    const ownPrice = estimatePrice(candidate, circumstances, this.ceiling(shape) - origin.price)
    if (ownPrice === undefined) return
    const entry = { candidate, circumstances, origin, shape, price: origin.price + ownPrice }
    const entries = [...this.entries.filter((other) => other.shape !== shape), entry]
    entries.sort((a, b) => a.price - b.price)
    const limit = withSlack(entries[0].price)
    this.entries = entries.filter(({ price }) => price < limit).slice(0, this.width)
  }

  /** The price from which a candidate of this shape would not be kept. */
  private ceiling(shape: string): number {
    if (this.entries.length === 0) return Number.POSITIVE_INFINITY
    const rival =
      this.entries.find((entry) => entry.shape === shape) ?? this.entries[this.width - 1]
    return rival?.price ?? withSlack(this.entries[0].price)
  }
}

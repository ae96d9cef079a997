import { PRICE } from './cost.js'
import type { LinearPlan } from './linear-plan.js'

/** A dearer plan stays in the running up to this price, as it may make later nodes cheaper. */
function withSlack(price: number): number {
  return 2 * price + 2 * PRICE.inputCiphertext
}

/** What a later node notices most about a plan's result. */
export function shapeOf({ placement, regular }: Pick<LinearPlan, 'placement' | 'regular'>): string {
  return `${placement.layout.ciphertexts} x ${placement.layout.period} ${regular}`
}

/** Keeps the cheapest item of each shape, for the `width` cheapest shapes. */
export class Shortlist<Item extends { readonly price: number }> {
  private entries: { readonly shape: string; readonly item: Item }[] = []
  private readonly width: number

  constructor(width: number) {
    this.width = width
  }

  /** Cheapest first. */
  get items(): Item[] {
    return this.entries.map((entry) => entry.item)
  }

  /** The price from which an item of this shape would not be kept. */
  ceiling(shape: string): number {
    if (this.entries.length === 0) return Number.POSITIVE_INFINITY
    const rival =
      this.entries.find((entry) => entry.shape === shape) ?? this.entries[this.width - 1]
    return rival?.item.price ?? withSlack(this.entries[0].item.price)
  }

  /** Takes an item that costs less than its shape's ceiling. */
  add(shape: string, item: Item): void {
    const entries = [...this.entries.filter((entry) => entry.shape !== shape), { shape, item }]
    entries.sort((a, b) => a.item.price - b.item.price)
    const limit = withSlack(entries[0].item.price)
    this.entries = entries.filter((entry) => entry.item.price < limit).slice(0, this.width)
  }
}

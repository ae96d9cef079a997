/** A small seeded generator (a 32-bit linear congruence), so that every run tries the same cases. */
export class Random {
  private state: number

  constructor(seed: number) {
    this.state = Math.imul(seed + 1, 0x9e3779b1) >>> 0
  }

  /** In [0, 1). */
  next(): number {
    this.state = (Math.imul(this.state, 1664525) + 1013904223) >>> 0
    return this.state / 2 ** 32
  }

  /** Both bounds included. */
  int(low: number, high: number): number {
    return low + Math.floor(this.next() * (high - low + 1))
  }

  flag(): boolean {
    return this.next() < 0.5
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.int(0, items.length - 1)]
  }

  /** The value, or nothing half of the time. */
  maybe<Value>(value: Value): Value | undefined {
    return this.flag() ? value : undefined
  }

  ints(count: number, low: number, high: number): number[] {
    return Array.from({ length: count }, () => this.int(low, high))
  }

  floats(count: number, low = -1, high = 1): Float32Array {
    return Float32Array.from({ length: count }, () => low + (high - low) * this.next())
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const keyed = items.map((item) => ({ item, key: this.next() }))
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item)
  }

  /** A copy with a few bytes changed, or cut short. */
  damage(bytes: Uint8Array): Uint8Array {
    if (this.next() < 0.1) return Uint8Array.from(bytes.subarray(0, this.int(0, bytes.length - 1)))
    const copy = Uint8Array.from(bytes)
    for (let changes = this.int(1, 3); changes > 0; changes--) {
      const at = this.int(0, copy.length - 1)
      copy[at] = this.pick([0, 255, copy[at] + 1, copy[at] - 1, this.int(0, 255)])
    }
    return copy
  }
}

/** A number for each key. One that falls to zero is forgotten, so idle clients take no memory. */
export class Counts<Key> {
  readonly #counts = new Map<Key, number>()

  get isEmpty(): boolean {
    return this.#counts.size === 0
  }

  of(key: Key): number {
    return this.#counts.get(key) ?? 0
  }

  add(key: Key, amount: number): void {
    const count = this.of(key) + amount
    if (count > 0) this.#counts.set(key, count)
    else this.#counts.delete(key)
  }

  forget(key: Key): void {
    this.#counts.delete(key)
  }
}

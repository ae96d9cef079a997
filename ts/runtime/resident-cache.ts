/**
 * Copies of objects in memory that the garbage collector doesn't see: the core's or a device's. A
 * copy is dropped when its owner is collected, or, oldest first, to stay below the capacity.
 */
export class ResidentCache<Copy extends { readonly bytes: number }> {
  readonly #capacity: number
  readonly #destroy: (copy: Copy) => void
  /** In the order of last use. */
  readonly #copies = new Set<Copy>()
  readonly #byOwner = new WeakMap<object, Copy>()
  readonly #collected = new FinalizationRegistry<Copy>((copy) => this.#drop(copy))
  /** These never make way, so the work that uses them may pass the capacity. */
  readonly #pinned = new Set<Copy>()
  #bytes = 0

  constructor(capacity: number, destroy: (copy: Copy) => void) {
    this.#capacity = capacity
    this.#destroy = destroy
  }

  /** This and `add` pin the copy. */
  find(owner: object): Copy | undefined {
    const copy = this.#byOwner.get(owner)
    return copy && this.#copies.delete(copy) ? this.#pin(copy) : undefined
  }

  /** Makes room for `bytes`, and then the copy. */
  add(owner: object, bytes: number, create: () => Copy): Copy {
    for (const old of this.#copies) {
      if (this.#bytes + bytes <= this.#capacity) break
      if (!this.#pinned.has(old)) this.#drop(old)
    }
    const copy = create()
    this.#bytes += copy.bytes
    this.#byOwner.set(owner, copy)
    this.#collected.register(owner, copy, copy)
    return this.#pin(copy)
  }

  unpinAll(): void {
    this.#pinned.clear()
  }

  evict(owner: object): void {
    const copy = this.#byOwner.get(owner)
    if (copy) this.#drop(copy)
  }

  /** For when the memory itself is gone: it destroys nothing. */
  forgetAll(): void {
    for (const copy of this.#copies) this.#collected.unregister(copy)
    this.#copies.clear()
    this.#bytes = 0
  }

  #pin(copy: Copy): Copy {
    this.#copies.add(copy)
    this.#pinned.add(copy)
    return copy
  }

  #drop(copy: Copy): void {
    if (!this.#copies.delete(copy)) return
    this.#bytes -= copy.bytes
    this.#collected.unregister(copy)
    this.#destroy(copy)
  }
}

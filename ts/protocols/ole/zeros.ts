import type { Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'
import type { Pair, Ring } from '../../schemes/rlwe/ring.js'
import { ROW_BYTES } from './values.js'

/**
 * The encryptions of zero that rerandomize replies. They are secrets, and two replies that shared
 * one would show their difference. So none ever leaves here but into the core, once.
 */
export class Zeros {
  readonly #ring: Ring
  readonly #publicKey: Pair
  /** At the top level, so that each serves either kind of OLE. */
  readonly #stock: Int32Array[] = []

  constructor(ring: Ring, publicKey: Pair) {
    this.#ring = ring
    this.#publicKey = publicKey
  }

  get count(): number {
    return this.#stock.length
  }

  prepare(): void {
    const { core, topLevel } = this.#ring
    core.call((frame) => {
      const zero = this.#encrypt(frame, topLevel)
      this.#stock.push(new Int32Array(frame.words(zero, this.#publicKey.words.length)))
    })
  }

  /** A prepared one, which is wiped from the stock, or else a new one. */
  take(frame: Frame, leastLevel: number): [zero: Pointer, level: number] {
    const prepared = this.#stock.pop()
    if (!prepared) return [this.#encrypt(frame, leastLevel), leastLevel]
    try {
      return [frame.copyIn(prepared, 'secret'), this.#ring.topLevel]
    } finally {
      prepared.fill(0)
    }
  }

  #encrypt(frame: Frame, level: number): Pointer {
    const zero = frame.allocate(2 * level * ROW_BYTES, 'secret')
    const key = frame.copyIn(this.#publicKey.words)
    frame.wasm.rlwe_encrypt_public(zero, frame.use(this.#ring), level, key, 0, 0, frame.freshSeed())
    return zero
  }
}

// What one party does to its own shares, in constant time inside the core.
import type { Core, Frame } from '../../runtime/core.js'
import type { Pointer } from '../../runtime/core-exports.js'

/** JavaScript only stores these, since reading one makes a BigInt, in variable time. */
export type Words = BigInt64Array

/** A public sparse matrix of whole numbers, row by row. */
export interface Mixture {
  /** One more than there are rows. */
  readonly rowStarts: Int32Array
  readonly columns: Int32Array
  readonly factors: Int32Array
}

export const secretIn = (frame: Frame, data: ArrayBufferView): Pointer =>
  frame.copyIn(data, 'secret')

export function wordsAt(frame: Frame, pointer: Pointer, count: number): Words {
  return new BigInt64Array(frame.bytes(pointer, 8 * count).slice().buffer)
}

export function joinWords(parts: readonly Words[]): Words {
  const all = new BigInt64Array(parts.reduce((count, part) => count + part.length, 0))
  let at = 0
  for (const part of parts) {
    all.set(part, at)
    at += part.length
  }
  return all
}

/** Moduli are from 2 to 2^50, and results modulo one are in [0, modulus). */
export class WordMath {
  constructor(readonly core: Core) {}

  /** Whole numbers within 2^53. */
  of(values: ArrayLike<number>): Words {
    return this.#make(values.length, (frame, out) =>
      frame.wasm.shares_from_doubles(
        out,
        values.length,
        secretIn(frame, Float64Array.from(values)),
      ),
    )
  }

  uniform(count: number, modulus: number): Words {
    return this.#make(count, (frame, out) =>
      frame.wasm.shares_sample(out, count, modulus, frame.freshSeed()),
    )
  }

  /** slope * x + constant, where |slope * x| is below 2^47 times the modulus. */
  affine(x: Words, slope: number, constant: number, modulus: number): Words {
    return this.#change(x, ({ wasm }, at) =>
      wasm.shares_affine(at, x.length, slope, constant, modulus),
    )
  }

  add(x: Words, y: Words, modulus: number): Words {
    return this.#change(x, (frame, at) =>
      frame.wasm.shares_add(at, x.length, secretIn(frame, y), modulus),
    )
  }

  /** Modulo a power of two. */
  square(x: Words, modulus: number): Words {
    return this.#change(x, ({ wasm }, at) => wasm.shares_square(at, x.length, modulus))
  }

  /** The number in these bits. */
  field(x: Words, lowest: number, bits: number, isSigned = false): Words {
    return this.#change(x, ({ wasm }, at) =>
      wasm.shares_field(at, x.length, lowest, bits, Number(isSigned)),
    )
  }

  /** 1 or 0. */
  atLeast(x: Words, least: number): Words {
    return this.#change(x, ({ wasm }, at) => wasm.shares_at_least(at, x.length, least))
  }

  /** A place of -1 gives zero. */
  gather(x: Words, places: Int32Array): Words {
    return this.#make(places.length, (frame, out) =>
      frame.wasm.shares_gather(out, places.length, secretIn(frame, x), frame.copyIn(places)),
    )
  }

  mix(x: Words, { rowStarts, columns, factors }: Mixture, modulus: number): Words {
    const count = rowStarts.length - 1
    return this.#make(count, (frame, out) =>
      frame.wasm.shares_mix(
        out,
        count,
        secretIn(frame, x),
        frame.copyIn(rowStarts),
        frame.copyIn(columns),
        frame.copyIn(factors),
        modulus,
      ),
    )
  }

  /** Residues as two rows of 30-bit limbs. */
  limbs(x: Words): Int32Array {
    return this.core.call((frame) => {
      const out = frame.allocate(x.byteLength, 'secret')
      frame.wasm.shares_to_limbs(out, x.length, secretIn(frame, x))
      return frame.words(out, 2 * x.length).slice()
    })
  }

  #make(count: number, write: (frame: Frame, out: Pointer) => void): Words {
    return this.core.call((frame) => {
      const out = frame.allocate(8 * count, 'secret')
      write(frame, out)
      return wordsAt(frame, out, count)
    })
  }

  #change(x: Words, change: (frame: Frame, copy: Pointer) => void): Words {
    return this.core.call((frame) => {
      const copy = secretIn(frame, x)
      change(frame, copy)
      return wordsAt(frame, copy, x.length)
    })
  }
}

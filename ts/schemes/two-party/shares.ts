// A tensor's three forms, and the ways from each to additive shares under any modulus.
import type { Transfers } from './transfers.js'
import { WordMath, type Words } from './words.js'

interface Held {
  readonly words: Words
  /** The values fit this many bits in two's complement. */
  readonly bits: number
}

/** The client has the values themselves, and the server zeros. */
export interface Private extends Held {
  readonly form: 'private'
}

/** The modulus is at least 2^(bits + 1). */
export interface Additive extends Held {
  readonly form: 'additive'
  readonly modulus: number
}

/** Without a sign, both shares of the highest bit are zero. */
export interface Bitwise extends Held {
  readonly form: 'bitwise'
  readonly isSigned: boolean
}

export type Shared = Private | Additive | Bitwise

export const wiresOf = ({ bits, isSigned }: Bitwise): number => (isSigned ? bits : bits - 1)

/** Residues of the same values. It is free from the private form, and from a multiple of the modulus. */
export async function residuesOf(transfers: Transfers, x: Shared, modulus: number): Promise<Words> {
  if (x.form === 'bitwise') return fromBits(transfers, x, modulus)
  if (x.form === 'additive' && x.modulus % modulus !== 0) return lift(transfers, x, modulus)
  return new WordMath(transfers.core).affine(x.words, 1, 0, modulus)
}

/** The client's bit a and the server's b stand for a + b (1 - 2a). */
function fromBits(transfers: Transfers, x: Bitwise, modulus: number): Promise<Words> {
  const math = new WordMath(transfers.core)
  const [isClient, wires] = [transfers.role === 'client', wiresOf(x)]
  const start = math.affine(math.field(x.words, 0, wires, x.isSigned), Number(isClient), 0, modulus)
  return transfers.addProducts(start, wires, modulus, (row) => {
    const bits = math.field(x.words, row, 1)
    const weight = (row === x.bits - 1 ? -(2 ** row) : 2 ** row) % modulus
    return isClient ? math.affine(bits, -2 * weight, weight, modulus) : bits
  })
}

/**
 * With a quarter of the old modulus added, the values lie in its lower half. So the two shares wrap
 * around exactly if one of them is in the upper half, and that OR takes a single product.
 */
function lift(transfers: Transfers, x: Additive, modulus: number): Promise<Words> {
  const math = new WordMath(transfers.core)
  const isClient = transfers.role === 'client'
  const offset = isClient ? 0 : Math.floor(x.modulus / 4)
  const own = math.affine(x.words, 1, offset, x.modulus)
  const isHigh = math.atLeast(own, Math.ceil(x.modulus / 2))
  const wrap = x.modulus % modulus
  const start = math.add(
    math.affine(own, 1, 0, modulus),
    math.affine(isHigh, -wrap, -(offset % modulus), modulus),
    modulus,
  )
  return transfers.addProducts(start, 1, modulus, () =>
    isClient ? math.affine(isHigh, wrap, 0, modulus) : isHigh,
  )
}

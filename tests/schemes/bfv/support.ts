import { createCipheriv } from 'node:crypto'
import * as bfv from 'cipherloom/bfv'
import { vi } from 'vitest'
import type { Random } from '../../support/random.js'

export async function setUp(options: bfv.ContextOptions, keyOptions?: bfv.KeyOptions) {
  const context = await bfv.createContext(options)
  const keys = await context.generateKeys(keyOptions)
  return { context, ...keys, evaluator: context.evaluator(keys.evaluationKeys) }
}

/** Makes keys and encryptions the same in every run, until the mocks are restored. */
export function fixRandomness(seed: number): void {
  const key = Buffer.alloc(32)
  key.writeUInt32LE(seed)
  const stream = createCipheriv('aes-256-ctr', key, Buffer.alloc(16))
  vi.spyOn(globalThis.crypto, 'getRandomValues').mockImplementation((array) => {
    const { buffer, byteOffset, byteLength } = array as Uint8Array
    new Uint8Array(buffer, byteOffset, byteLength).set(stream.update(Buffer.alloc(byteLength)))
    return array
  })
}

export function centred(value: bigint, modulus: number): number {
  const t = BigInt(modulus)
  const residue = ((value % t) + t) % t
  return Number(2n * residue >= t ? residue - t : residue)
}

/** Full-range values, starting with both ends of the range. */
export function randomValues({ degree, plainModulus }: bfv.Context, random: Random): number[] {
  const draw = () => (BigInt(random.int(0, 2 ** 30)) << 30n) + BigInt(random.int(0, 2 ** 30))
  const values = Array.from({ length: degree }, () => centred(draw(), plainModulus))
  values[0] = -Math.floor(plainModulus / 2)
  values[1] = Math.floor((plainModulus - 1) / 2)
  return values
}

/** Slot arithmetic with big integers. */
export function inTheClear({ degree, plainModulus }: bfv.Context) {
  const half = degree / 2
  const zip = (operation: (x: bigint, y: bigint) => bigint) => (x: number[], y: number[]) =>
    x.map((value, i) => centred(operation(BigInt(value), BigInt(y[i])), plainModulus))
  return {
    add: zip((x, y) => x + y),
    subtract: zip((x, y) => x - y),
    multiply: zip((x, y) => x * y),
    rotate: (x: number[], steps: number) =>
      x.map((_, i) => x[i - (i % half) + ((i + steps + half) % half)]),
    swapRows: (x: number[]) => [...x.slice(half), ...x.slice(0, half)],
  }
}

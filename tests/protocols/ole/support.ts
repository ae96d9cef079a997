import * as ole from 'cipherloom/ole'
import type { Random } from '../../support/random.js'

export const BLOCK = 8192
export const PRIME = ole.findBatchModulus(32)

export async function createParties(options: ole.Options) {
  const receiver = await ole.createReceiver(options)
  return { receiver, sender: await ole.createSender(receiver.setup) }
}

/** Uniform values, mixed with the ends and the middle of the range. */
export function someValues(random: Random, modulus: number, length: number): number[] {
  const edges = [0, 1, Math.floor(modulus / 2), Math.ceil(modulus / 2) - 1, modulus - 1]
  const uniform = () => (random.int(0, 2 ** 24) * 2 ** 24 + random.int(0, 2 ** 24)) % modulus
  return Array.from({ length }, () => (random.next() < 0.1 ? random.pick(edges) : uniform()))
}

export function inTheClear(
  modulus: number,
  x: number | readonly number[],
  alpha: readonly number[],
  beta: readonly number[],
): number[] {
  return alpha.map((slope, i) => {
    const point = BigInt(typeof x === 'number' ? x : x[i])
    return Number((BigInt(slope) * point + BigInt(beta[i])) % BigInt(modulus))
  })
}

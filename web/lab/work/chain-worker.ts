// Multiplies real ring-GSW ciphertexts, and measures their noise with the secret key.

import { CipherloomError } from 'cipherloom'
import * as gsw from 'cipherloom/gsw'
import { expose } from 'comlink'
import type { Settings } from '../settings.js'

export interface Link {
  readonly measured: number
  /** The library's prediction, which must hold for any bits. */
  readonly tracked: number
}

/** Entry k of each order is the accumulator after k products. */
export interface Chain {
  readonly right: Link[]
  /** It ends where the library refuses to go on. */
  readonly wrong: Link[]
  /** The largest deviation that the library allows a chain. */
  readonly limit: number
}

async function measureChain(
  { set, key, bits }: Pick<Settings, 'set' | 'key' | 'bits'>,
  onProgress: (soFar: Chain) => unknown,
): Promise<Chain> {
  const context = await gsw.createContext({ parameters: set, insecure: set === 'SHIELD' })
  const { secretKey, publicKey } = await context.generateKeys()
  const evaluator = context.evaluator()
  const [first, ...factors] = Array.from(`1${bits}`, (bit) =>
    (key === 'secret' ? secretKey : publicKey).encrypt(Number(bit)),
  )
  const measure = (x: gsw.Ciphertext): Link => ({
    measured: secretKey.measureNoise(x).deviation,
    tracked: x.noiseDeviation,
  })

  const wrong = [measure(first)]
  try {
    let accumulator = first
    for (const factor of factors) {
      accumulator = evaluator.multiply(factor, accumulator, { keepOrder: true })
      wrong.push(measure(accumulator))
    }
  } catch (error) {
    if (!(error instanceof CipherloomError && error.code === 'NOISE_BUDGET_EXCEEDED')) throw error
  }

  let chain: Chain = { right: [measure(first)], wrong, limit: 0 }
  let accumulator = first
  for (const factor of factors) {
    accumulator = evaluator.multiply(accumulator, factor, { keepOrder: true })
    const limit = accumulator.noiseDeviation * 2 ** accumulator.noiseBudget
    chain = { right: [...chain.right, measure(accumulator)], wrong, limit }
    await onProgress(chain)
  }
  return chain
}

const tasks = { measureChain }

export type ChainTasks = typeof tasks

expose(tasks)

import * as ckks from 'cipherloom/ckks'
import { expect } from 'vitest'

export async function setUp(options: ckks.ContextOptions, keyOptions?: ckks.KeyOptions) {
  const context = await ckks.createContext(options)
  const keys = await context.generateKeys(keyOptions)
  /** Checks both of the ciphertext's bounds, and returns its actual error. Other slots are 0. */
  const expectNear = (x: ckks.Ciphertext, expected: readonly number[]): number => {
    const slots = keys.secretKey.decrypt(x)
    expect(slots.length).toBe(context.slots)
    const error = Math.max(...slots.map((value, i) => Math.abs(value - (expected[i] ?? 0))))
    expect(error).toBeLessThanOrEqual(x.error)
    expect(Math.max(...expected.map(Math.abs))).toBeLessThanOrEqual(x.magnitude)
    return error
  }
  return { context, ...keys, evaluator: context.evaluator(keys.evaluationKeys), expectNear }
}

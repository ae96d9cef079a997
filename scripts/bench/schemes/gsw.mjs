// Ring-GSW through cipherloom/gsw, at SHIELD's parameters and at the secure ones.
import assert from 'node:assert/strict'
import * as gsw from 'cipherloom/gsw'
import { printTable, short, size } from '../report.mjs'
import { timeUnit } from '../seal.mjs'
import { mediansByField, time } from '../timing.mjs'

const ROUNDS = 31
const WARM_UP_ROUNDS = 5
/** @type {[string, gsw.ContextOptions][]} */
const SETS = [
  ['SHIELD, base 2', { parameters: 'SHIELD', insecure: true }],
  ['Default, base 16', {}],
  ['Default, base 256', { base: 256 }],
]

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkGsw(settings) {
  const count = settings.count(ROUNDS)
  const rows = []
  for (const [name, options] of SETS) {
    const context = await gsw.createContext(options)
    const { secretKey, publicKey } = await context.generateKeys()
    const evaluator = context.evaluator()
    const [x, y] = [publicKey.encrypt(1), publicKey.encrypt(1)]
    const vector = publicKey.encryptVector(new Int8Array(context.degree).fill(1))
    assert.equal(secretKey.decrypt(evaluator.multiply(x, y)), 1)
    const rounds = Array.from({ length: WARM_UP_ROUNDS + count }, () => ({
      unit: timeUnit(),
      encrypt: time(() => publicKey.encrypt(1)),
      decrypt: time(() => secretKey.decrypt(x)),
      add: time(() => evaluator.add(x, y)),
      external: time(() => evaluator.multiply(vector, x)),
      product: time(() => evaluator.multiply(x, y)),
    })).slice(WARM_UP_ROUNDS)
    const ms = mediansByField(rounds)
    rows.push({
      Set: name,
      'Encrypt (ms)': short(ms.encrypt),
      'Decrypt (ms)': short(ms.decrypt),
      'Add (ms)': short(ms.add),
      'External product (ms)': short(ms.external),
      'Full product (ms)': short(ms.product),
      'Full product (R)': short(ms.product / ms.unit),
      Matrix: size(x.toBytes().length),
    })
  }
  printTable(`Medians of ${count} rounds.`, rows)
}

// cipherloom/bfv's public API against node-seal, interleaved.
import assert from 'node:assert/strict'
import * as bfv from 'cipherloom/bfv'
import { printTable, ROUNDS, race } from './report.mjs'
import { PLAIN_MODULUS, sealOperations } from './seal.mjs'

const DEGREE = 8192

const LABELS = {
  multiply: 'multiply and relinearize',
  rotate: 'rotate',
  encrypt: 'encrypt (public key)',
  decrypt: 'decrypt',
  multiplyPlain: 'multiply by a plaintext',
  add: 'add',
}
const NAMES = /** @type {(keyof typeof LABELS)[]} */ (Object.keys(LABELS))

export async function benchmarkPrimitives() {
  const values = Array.from(
    { length: DEGREE },
    (_, i) => ((i * 7919) % PLAIN_MODULUS) - (PLAIN_MODULUS >> 1),
  )
  const context = await bfv.createContext({ degree: DEGREE, plainModulus: PLAIN_MODULUS })
  const { secretKey, publicKey, evaluationKeys } = await context.generateKeys({ rotations: [1] })
  const evaluator = context.evaluator(evaluationKeys)
  const [x, y] = [publicKey.encrypt(values), publicKey.encrypt(values)]
  const ours = {
    multiply: () => evaluator.multiply(x, y),
    rotate: () => evaluator.rotate(x, 1),
    encrypt: () => publicKey.encrypt(values),
    decrypt: () => secretKey.decrypt(x),
    multiplyPlain: () => evaluator.multiply(x, values),
    add: () => evaluator.add(x, y),
  }
  const peer = sealOperations(DEGREE, values, context.ciphertextModulusBits)

  /** Checks that the two libraries agree, and gives their noise budgets. @param {keyof typeof LABELS} name */
  const compare = (name) => {
    if (name === 'decrypt') return ''
    const result = ours[name]()
    peer.operations[name]()
    const { slots, budget } = peer.lastResult()
    assert.deepEqual(secretKey.decrypt(result), slots)
    // SEAL counts its budget up to a noise of 1/2, and Cipherloom up to 1/4.
    return `${Math.floor(secretKey.measureNoiseBudget(result) + 1)} / ${budget}`
  }
  const budgets = NAMES.map(compare)
  const times = race(NAMES.map((name) => [ours[name], peer.operations[name]]))
  printTable(
    `BFV at degree ${DEGREE}, a ${context.ciphertextModulusBits}-bit ciphertext modulus; node-seal's primes have ${peer.widths?.join(', ')} bits. Medians of ${ROUNDS} rounds.`,
    NAMES.map((name, i) => ({
      Operation: LABELS[name],
      ...times[i],
      'Measured budget left (bits)': budgets[i],
    })),
  )
}

// Cipherloom in the races, through its public API. Each scheme loads only when it is asked for.
import { kemEntry } from './kem-entry.mjs'

/** @typedef {import('../stopwatch.mjs').Entry} Entry */

/** @type {(setting: import('../../schemes/primitives.mjs').Setting) => Promise<Entry>} */
export async function bfv({ degree, plainModulus, values }) {
  const { createContext } = await import('cipherloom/bfv')
  const context = await createContext({ degree, plainModulus })
  const { secretKey, publicKey, evaluationKeys } = await context.generateKeys({ rotations: [1] })
  const evaluator = context.evaluator(evaluationKeys)
  const [x, y] = [publicKey.encrypt(values), publicKey.encrypt(values)]
  return {
    operations: {
      multiply: () => evaluator.multiply(x, y),
      rotate: () => evaluator.rotate(x, 1),
      encrypt: () => publicKey.encrypt(values),
      decrypt: () => secretKey.decrypt(x),
      multiplyPlain: () => evaluator.multiply(x, values),
      add: () => evaluator.add(x, y),
    },
    inspect(name, outcome) {
      if (name === 'decrypt') return { slots: outcome }
      // SEAL counts its budget up to a noise of 1/2, and Cipherloom up to 1/4.
      const bits = Math.floor(secretKey.measureNoiseBudget(outcome) + 1)
      return { slots: secretKey.decrypt(outcome), bits }
    },
  }
}

/** @type {(setting: import('../../schemes/reals.mjs').Setting) => Promise<Entry>} */
export async function ckks({ depth, precisionBits, maxResult, values }) {
  const { createContext } = await import('cipherloom/ckks')
  const slots = values.length
  const context = await createContext({ depth, precisionBits, maxValue: 1, maxResult, slots })
  if (context.slots !== slots) throw new Error(`No CKKS context of ${slots} slots is that precise`)
  const { secretKey, publicKey, evaluationKeys } = await context.generateKeys({ rotations: [1] })
  const evaluator = context.evaluator(evaluationKeys)
  const [x, y] = [publicKey.encrypt(values), publicKey.encrypt(values)]
  return {
    operations: { multiply: () => evaluator.multiply(x, y), rotate: () => evaluator.rotate(x, 1) },
    inspect(name, outcome) {
      let result = outcome
      if (name === 'multiply') {
        for (let level = 1; level < depth; level++) result = evaluator.multiply(result, result)
      }
      return secretKey.decrypt(result)
    },
  }
}

/** @type {(setting: import('../../schemes/kem.mjs').Setting) => Promise<Entry>} */
export async function kem(setting) {
  const scheme = await (await import('cipherloom/kem')).load(setting.name)
  return kemEntry(setting, scheme, () => scheme.keygen())
}

/** @type {(setting: import('../../schemes/paillier.mjs').Setting) => Promise<Entry>} */
export async function paillier(setting) {
  const { loadSecretKey } = await import('cipherloom/paillier')
  const secretKey = await loadSecretKey(Uint8Array.from(setting.secretKey))
  const { publicKey } = secretKey
  const x = publicKey.load(Uint8Array.from(setting.ciphertext))
  const value = BigInt(setting.integers.value)
  return {
    operations: { encrypt: () => publicKey.encrypt(value), decrypt: () => secretKey.decrypt(x) },
    inspect: (name, outcome) => String(name === 'encrypt' ? outcome.toInteger() : outcome),
  }
}

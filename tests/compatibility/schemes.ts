// Keys, ciphertexts and messages that users keep themselves.
import * as bfv from 'cipherloom/bfv'
import * as ckks from 'cipherloom/ckks'
import * as gsw from 'cipherloom/gsw'
import * as kem from 'cipherloom/kem'
import * as lwe from 'cipherloom/lwe'
import * as ole from 'cipherloom/ole'
import * as paillier from 'cipherloom/paillier'
import { expect } from 'vitest'
import type { Scenario } from './shelf.js'

const leading = (values) => (Array.isArray(values) ? values.slice(0, 2) : values)
const near = (values) =>
  Array.isArray(values) ? values.map((value) => expect.closeTo(value, 2)) : values

/** `more` gives further ciphertexts, and `expected` what each decrypts to. */
function ofContext(create, value, { keyOptions, more, expected, compute, result }): Scenario {
  return {
    async store(shelf) {
      const context = await create()
      const keys = await context.generateKeys(keyOptions)
      const fresh = keys.publicKey.encrypt(value)
      const evaluator = context.evaluator?.(keys.evaluationKeys)
      shelf.put({ ...keys, fresh, ...more(fresh, keys, evaluator) })
    },
    async open(shelf) {
      const context = await create()
      const [secretKey, publicKey] = ['secretKey', 'publicKey'].map((kind) =>
        context.load(shelf.get(kind), kind),
      )
      const decrypt = (ciphertext) => leading(secretKey.decrypt(ciphertext))
      for (const [name, values] of Object.entries({ fresh: value, ...expected })) {
        expect(decrypt(context.load(shelf.get(name))), name).toEqual(near(values))
      }
      const evaluator = context.evaluator?.(
        keyOptions && context.load(shelf.get('evaluationKeys'), 'evaluationKeys'),
      )
      const [old, fresh] = [context.load(shelf.get('fresh')), publicKey.encrypt(value)]
      expect(decrypt(compute(evaluator, old, fresh))).toEqual(near(result))
    },
  }
}

const ofRing = (create, [a, b]: number[]): Scenario =>
  ofContext(create, [a, b], {
    keyOptions: { rotations: [1] },
    more: (x, { secretKey }, evaluator) => ({
      seeded: secretKey.encrypt([b, a]),
      square: evaluator.shrink(evaluator.multiply(x, x)),
    }),
    expected: { seeded: [b, a], square: [a * a, b * b] },
    compute: (evaluator, x, y) => evaluator.rotate(evaluator.multiply(x, y), 1),
    result: [b * b, 0],
  })

const lattice = { insecure: true, parameters: { n: 16, q: 2 ** 26, sigma: 3.2 } }
const insecure = { insecure: true }

export const SCHEME_SCENARIOS: Record<string, Scenario> = {
  bfv: ofRing(() => bfv.createContext({ degree: 4096, plainModulus: 65537 }), [3, -5]),
  ckks: ofRing(
    () => ckks.createContext({ depth: 1, precisionBits: 10, maxValue: 1, maxResult: 2 }),
    [0.5, -0.25],
  ),
  gsw: ofContext(() => gsw.createContext({ base: 256 }), 1, {
    keyOptions: undefined,
    more: (_, { secretKey }) => ({ vector: secretKey.encryptVector([1, 0]) }),
    expected: { vector: [1, 0] },
    compute: (evaluator, x, y) => evaluator.and(x, y),
    result: 1,
  }),
  'lwe-lp': ofContext(() => lwe.createContext({ scheme: 'lp', ...lattice }), [1, 0], {
    keyOptions: undefined,
    more: (x) => ({
      rounded: x.compress({ method: 'round', droppedBits: 2 }),
      drum: x.compress({ method: 'drum', droppedBits: 2 }),
    }),
    expected: { rounded: [1, 0], drum: [1, 0] },
    compute: (_, __, y) => y,
    result: [1, 0],
  }),
  'lwe-gsw': ofContext(() => lwe.createContext({ scheme: 'gsw', maxValue: 3, ...lattice }), 1, {
    keyOptions: undefined,
    more: (x, { secretKey }, evaluator) => ({
      seeded: secretKey.encrypt(0),
      product: evaluator.multiply(x, x),
    }),
    expected: { seeded: 0, product: 1 },
    compute: (evaluator, x, y) => evaluator.add(x, y),
    result: 2,
  }),
  paillier: {
    async store(shelf) {
      const keys = await paillier.generateKeys(1024, insecure)
      const { publicKey } = keys
      shelf.put({ ...keys, value: publicKey.encrypt(-5n), slots: publicKey.encryptSlots([1, -2]) })
    },
    async open(shelf) {
      const publicKey = await paillier.loadPublicKey(shelf.get('publicKey'), insecure)
      const secretKey = await paillier.loadSecretKey(shelf.get('secretKey'), insecure)
      const sum = publicKey.add(publicKey.load(shelf.get('value')), publicKey.encrypt(7n))
      expect(secretKey.decrypt(sum)).toBe(2n)
      expect(leading(secretKey.decryptSlots(publicKey.load(shelf.get('slots'))))).toEqual([1n, -2n])
    },
  },
  kem: {
    async store(shelf) {
      const mechanism = await kem.load('NewHope-512-CCA')
      const { publicKey, secretKey } = mechanism.keygen()
      const exchange = await kem.loadExchange('Frodo-I')
      const offer = exchange.offer().message
      const sealed = await kem.seal(mechanism, publicKey, Uint8Array.of(1, 2, 3))
      shelf.put({ secretKey, sealed, offer, answer: exchange.answer(offer).message })
    },
    async open(shelf) {
      const mechanism = await kem.load('NewHope-512-CCA')
      const opened = await kem.open(mechanism, shelf.get('secretKey'), shelf.get('sealed'))
      expect([...opened]).toEqual([1, 2, 3])
      const exchange = await kem.loadExchange('Frodo-I')
      expect(exchange.answer(shelf.get('offer')).message).toHaveLength(shelf.get('answer').length)
    },
  },
  // A receiver can't be saved, so only the sender can take these up again. See also ephemeral.ts.
  ole: {
    async store(shelf) {
      const receiver = await ole.createReceiver({ modulus: 257 })
      const request = receiver.request(3)
      const reply = (await ole.createSender(receiver.setup)).respond(request, [1, 2], [5, 5])
      shelf.put({ setup: receiver.setup, request, reply })
    },
    async open(shelf) {
      const sender = await ole.createSender(shelf.get('setup'))
      const reply = sender.respond(shelf.get('request'), [1, 2], [5, 5])
      expect(reply).toHaveLength(shelf.get('reply').length)
    },
  },
}

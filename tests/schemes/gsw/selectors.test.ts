import { expect, test } from 'vitest'
import { modulusBitsOf } from '../../../ts/analysis/ring-parameters.js'
import { securityBitsOf } from '../../../ts/analysis/security.js'
import { planSelectors, SELECTOR_RING } from '../../../ts/analysis/selector-plan.js'
import { ByteReader } from '../../../ts/runtime/bytes.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { SelectorCircuit } from '../../../ts/schemes/gsw/selector-circuit.js'
import { keyElementsOf, SelectorScheme } from '../../../ts/schemes/gsw/selector-scheme.js'
import { Secret } from '../../../ts/schemes/rlwe/secret.js'
import { SwitchingKeys } from '../../../ts/schemes/rlwe/switching-keys.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'

const core = await loadCore()
const { degree } = SELECTOR_RING
const reader = (bytes) => new ByteReader(bytes, 'query')

function setUp(needs) {
  const plan = planSelectors({ replies: 1, key: 'secret', ...needs })
  const scheme = new SelectorScheme(core, plan)
  const secret = Secret.generate(scheme.ring)
  const keys = SwitchingKeys.generate(secret, keyElementsOf(plan))
  /** Also holds the noise to its bound, which must not be absurdly loose. */
  const run = (body) =>
    SelectorCircuit.run(scheme, keys, (circuit) => {
      const result = body(circuit)
      const noise = scheme.bfv.measureNoise(circuit.toPair(result), secret)
      expect(noise).toBeLessThan(plan.noiseBound / 2)
      expect(noise).toBeGreaterThan(plan.noiseBound / 2 ** 10)
      return scheme.bfv.decrypt(scheme.readReply(reader(circuit.cut(result))), secret)
    })
  return { plan, scheme, secret, run }
}

test('the ring has 128-bit security', () => {
  expect(securityBitsOf(degree, modulusBitsOf(SELECTOR_RING))).toBe(128)
})

test.each([
  [1, 'secret'],
  [7, 'public'],
  [200, 'secret'],
  [200, 'public'],
] as const)('each of %i bits under the %s key selects', (count, key) => {
  const random = new Random(count)
  const { scheme, secret, run } = setUp({ plainModulus: 1024, bits: count, products: count, key })
  const bits = Uint8Array.from(random.ints(count, 0, 1))
  const query = scheme.encryptBits(
    bits,
    key === 'secret' ? secret : { publicKey: secret.generatePublicKey(), seed: new Uint8Array(32) },
  )
  expect(query.length).toBe(scheme.queryBytes(count, key))
  const values = run((circuit) => {
    // A mask that looks uniform gives full-sized digits, and with them the most noise.
    const [total, other] = [circuit.register(), circuit.register()]
    circuit.load(total, secret.generatePublicKey())
    for (const [at, bit] of circuit.readBits(reader(query), count, key).entries()) {
      circuit.assign(other, new Int32Array(at + 1).fill(-500, at))
      circuit.add(other, total)
      circuit.scope(() => {
        const zero = circuit.register()
        circuit.load(zero, secret.generatePublicKey())
        circuit.subtract(other, zero)
      })
      circuit.select(total, bit, total, other)
    }
    return total
  })
  expect(values).toEqual(Array.from({ length: degree }, (_, at) => (bits[at] ? -500 : 0)))
})

test.each([1, 5, 128])(
  'a choice among %i gives its polynomial, and a bit keeps or clears it',
  (choices) => {
    const random = new Random(choices)
    const { scheme, secret, run } = setUp({ plainModulus: 2 ** 16, bits: 2, choices, products: 1 })
    const table = Int16Array.from(random.ints(choices * degree, -(2 ** 15), 2 ** 15 - 1))
    for (const place of [0, choices - 1]) {
      const values = run((circuit) => {
        const query = reader(scheme.encryptBits(Uint8Array.of(0, 1), secret))
        const [zero, one] = circuit.readBits(query, 2, 'secret')
        const [out, cleared] = [circuit.register(), circuit.register()]
        circuit.weigh(out, circuit.readChoice(reader(scheme.encryptChoice(place, secret))), table)
        circuit.multiply(cleared, zero, out)
        circuit.multiply(out, one, out)
        circuit.add(out, cleared)
        return out
      })
      expect(values).toEqual([...table.subarray(place * degree, (place + 1) * degree)])
    }
  },
)

test('too much noise has no plan, and a missing key is named', () => {
  const needs = {
    plainModulus: 2 ** 29,
    bits: 100,
    products: 1e6,
    replies: 1,
    key: 'secret',
  } as const
  expect(planSelectors(needs)).toBeUndefined()
  const { scheme, secret } = setUp({ plainModulus: 2, bits: 4, products: 4 })
  const query = reader(scheme.encryptBits(new Uint8Array(4), secret))
  expect(() =>
    SelectorCircuit.run(scheme, SwitchingKeys.generate(secret, [1]), (circuit) =>
      circuit.readBits(query, 4, 'secret'),
    ),
  ).toThrow(failure('KEY_MISSING', /expands/))
})

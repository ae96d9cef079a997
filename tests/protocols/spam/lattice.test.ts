import { describe, expect, test } from 'vitest'
import { productOf } from '../../../ts/analysis/primes.js'
import { latticeMethod } from '../../../ts/protocols/spam/methods/lattice.js'
import { planLattice } from '../../../ts/protocols/spam/methods/lattice-plan.js'
import { ByteReader } from '../../../ts/runtime/bytes.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { unseal } from '../../../ts/runtime/wire.js'
import { Ring } from '../../../ts/schemes/rlwe/ring.js'
import { Secret } from '../../../ts/schemes/rlwe/secret.js'
import { expectUniform } from '../../cpp/support/statistics.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { wordAt } from './support.js'

const core = await loadCore()
const seedOf = (number: number) => new Uint8Array(32).fill(number)

async function setUp(rows: number[][], biases: number[]) {
  const filter = {
    words: rows[0].map((_, at) => wordAt(at)),
    weights: rows.map((row) => Int32Array.from(row)),
    biases,
  }
  const description = latticeMethod.describe(filter, {})
  const method = latticeMethod.read(core, description, false)
  const keys = await method.generateKeys()
  const scorer = latticeMethod.scorer(core, description, filter)
  const query = (places: number[], seed = 0) =>
    method.encrypt(keys.publicKey, places.map(wordAt), seedOf(seed))
  const reply = (places: number[]) => scorer(keys.publicKey, query(places))
  const scores = (places: number[]) => method.decrypt(keys.secretKey, reply(places), [])
  return { filter, description, method, keys, scorer, query, reply, scores }
}

test.each([1, 4095, 4096, 4097, 10_000])('scores over %i words are exact', async (count) => {
  const random = new Random(count)
  const rows = [0, 1, 2].map(() => random.ints(count, -127, 127))
  const { scores } = await setUp(rows, [32767, 0, -32767])
  const all = [...rows[0].keys()]
  for (const places of [[], all, [0], [count - 1], all.filter(() => random.flag())])
    expect(scores([...places, count])).toEqual(
      rows.map((row, at) => places.reduce((sum, place) => sum + row[place], 32767 * (1 - at))),
    )
})

test('the largest scores of the largest filter fit', async () => {
  const { scores } = await setUp(
    [127, -127].map((weight) => new Array(50_000).fill(weight)),
    [32767, -32767],
  )
  expect(scores([...new Array(50_000).keys()])).toEqual([6_382_767, -6_382_767])
  expect(() => planLattice(50_000, 16)).toThrow(failure('LIMIT_EXCEEDED', /fewer words/))
  expect(planLattice(20_000, 16).ciphertexts).toBe(5)
})

test('10,000 words take under 400 kB up and 20 kB down at 128 bits, whatever the mail', async () => {
  const { method, query, reply } = await setUp([new Array(10_000).fill(1)], [0])
  const { uploadBytes, downloadBytes, securityBits } = method.plan
  for (const places of [[], [...new Array(9000).keys()]])
    expect([query(places).length, reply(places).length]).toEqual([uploadBytes, downloadBytes])
  expect([uploadBytes < 400e3, downloadBytes < 20e3, securityBits]).toEqual([true, true, 128])
})

test('the public description shows neither the weights nor the order of the words', async () => {
  const { filter, description } = await setUp([[5, -3, 1]], [2])
  const other = {
    words: filter.words.toReversed(),
    weights: [Int32Array.of(0, 127, 0)],
    biases: [-9],
  }
  expect(latticeMethod.describe(other, {})).toEqual(description)
})

describe('a reply shows the score alone', () => {
  const COUNT = 64
  const { ring: parameters, plainModulus, replyBits, floodBits } = planLattice(COUNT, 1)
  const ring = new Ring(core, parameters)

  test('its mask is new each time, even for a query of zeros', async () => {
    const { scorer, keys, query } = await setUp([new Array(COUNT).fill(3)], [0])
    const [first, second] = [0, 1].map(() =>
      scorer(keys.publicKey, new Uint8Array(query([]).length)),
    )
    expectUniform([...first.subarray(4)], 256)
    expect(first.filter((byte, at) => byte === second[at]).length).toBeLessThan(first.length / 100)
  })

  test.each([0, 127])(
    'its noise is the uniform flood, with all other weights %i',
    async (weight) => {
      const { scorer, keys, query } = await setUp([new Array(COUNT).fill(weight)], [0])
      const secret = Secret.read(ring, unseal(core, keys.secretKey))
      const fixed = query([])
      const noises = Array.from({ length: 400 }, () => {
        const reply = scorer(keys.publicKey, fixed)
        const whole = new Uint8Array((4096 / 8) * (replyBits[0] + replyBits[1]))
        whole.set(reply.subarray(0, 4))
        whole.set(reply.subarray(4), whole.length - reply.length + 4)
        const { words } = ring.decompress(new ByteReader(whole, 'score'), 4, replyBits)
        return core.call((frame) =>
          frame.wasm.first_phase_fraction(
            frame.use(ring),
            4,
            frame.copyIn(words),
            secret.handle(frame),
          ),
        )
      })
      const width = 2 ** floodBits / productOf(parameters.primes)
      expect(width * plainModulus).toBeGreaterThan(1 / 16)
      expectUniform(
        noises.map((noise) => Math.min(3, Math.max(0, Math.floor((2 * noise) / width + 2)))),
        4,
      )
    },
  )
})

test('a malformed key or query is refused', async () => {
  const { method, scorer, keys, query } = await setUp([[1]], [0])
  expect(() => method.checkPublicKey(keys.publicKey.subarray(1))).toThrow(
    failure('DAMAGED_DATA', /public key/),
  )
  expect(() => scorer(keys.publicKey, query([]).fill(255))).toThrow(
    failure('DAMAGED_DATA', /out of range/),
  )
})

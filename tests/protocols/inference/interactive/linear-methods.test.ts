import { afterEach, describe, expect, test, vi } from 'vitest'
import { PLAIN_RINGS } from '../../../../ts/analysis/flooded-plan.js'
import { productOf } from '../../../../ts/analysis/primes.js'
import { modulusBitsOf } from '../../../../ts/analysis/ring-parameters.js'
import { securityBitsOf } from '../../../../ts/analysis/security.js'
import { costOf } from '../../../../ts/protocols/inference/interactive/linear/cost.js'
import { ROTATING_RINGS } from '../../../../ts/protocols/inference/interactive/linear/gazelle.js'
import {
  chooseMethod,
  planLinear,
} from '../../../../ts/protocols/inference/interactive/linear/index.js'
import { ByteReader } from '../../../../ts/runtime/bytes.js'
import {
  fanInOf,
  inputSizeOf,
  outputSizeOf,
  pointwiseAxis,
} from '../../../../ts/runtime/convolution.js'
import { Scheme } from '../../../../ts/schemes/bfv/scheme.js'
import { FloodedScheme } from '../../../../ts/schemes/two-party/flooded.js'
import { WordMath } from '../../../../ts/schemes/two-party/words.js'
import { failure } from '../../../support/errors.js'
import { Random } from '../../../support/random.js'
import { connect, convolveByHand, core, keysFor, linearStep, randomShape } from './support.js'

const layer = (
  inputChannels,
  outputChannels,
  rows = pointwiseAxis(1),
  columns = rows,
  groups = 1,
) => ({ inputChannels, outputChannels, groups, rows, columns })
const same = (length, kernel) => ({ ...pointwiseAxis(length), kernel, before: kernel >> 1 })
const whole = (length) => ({ ...pointwiseAxis(length), outputs: 1, kernel: length })
const seeds = (count) => Array.from({ length: count }, (_, seed) => seed)
const inputFor = (random, shape, bits) =>
  random.ints(inputSizeOf(shape), -(2 ** (bits - 1)), 2 ** (bits - 1) - 1)

/** After a `narrow`, so that the server's share isn't zero. */
async function expectByHand(random, shape, bits, gainBits, method) {
  const [step, input] = [
    linearStep(random, shape, bits, gainBits, method),
    inputFor(random, shape, bits),
  ]
  const { run } = await connect({ size: input.length, bits }, [
    { kind: 'narrow', shift: 0, bits, rectifies: false },
    step,
  ])
  expect(await run(input)).toEqual(convolveByHand(step, input))
}

describe('through the whole protocol', () => {
  test.each(seeds(10))('ENSEI on a random convolution, seed %i', async (seed) => {
    const random = new Random(100 + seed)
    const shape = seed < 8 ? randomShape(random) : randomShape(random, 90, 2)
    await expectByHand(random, shape, random.int(2, 18), random.int(9, 30), 'ensei')
  })

  test.each(seeds(4))('Gazelle on a random matrix, seed %i', async (seed) => {
    const random = new Random(200 + seed)
    const shape = layer(
      random.int(1, 60),
      random.int(1, 300),
      whole(random.int(1, 3)),
      whole(random.int(1, 4)),
    )
    await expectByHand(random, shape, random.int(2, 18), random.int(12, 30), 'gazelle')
  })

  test('prime moduli feed a narrow and each other', async () => {
    const random = new Random(7)
    const [first, second, third] = [
      linearStep(random, layer(2, 3, same(6, 3)), 6, 9, 'ensei'),
      linearStep(random, layer(3, 20, whole(6)), 11, 12, 'gazelle'),
      linearStep(random, layer(20, 5), 23, 8, 'ensei'),
    ]
    const last = linearStep(random, layer(5, 4), 31, 6, 'coefficients')
    const input = inputFor(random, first.shape, 6)
    const { run } = await connect({ size: input.length, bits: 6 }, [
      first,
      { kind: 'narrow', shift: 5, bits: 11, rectifies: true },
      second,
      third,
      last,
    ])
    const hidden = convolveByHand(first, input).map((x) => Math.max(0, Math.round(x / 32)))
    expect(await run(input)).toEqual(
      [second, third, last].reduce((x, step) => convolveByHand(step, x), hidden),
    )
  })

  test.each(['ensei', 'gazelle'])('%s holds the largest sums, at 48 bits', async (method) => {
    const most = 2 ** 30 - 1
    const parameters = { weights: Int32Array.of(most, -most), biases: new Float64Array(2) }
    const { run } = await connect({ size: 1, bits: 18 }, [
      { kind: 'linear', shape: layer(1, 2), gainBits: 30, method, parameters },
    ])
    expect(await run([-(2 ** 17)])).toEqual([-(2 ** 17) * most, 2 ** 17 * most])
  })
})

describe('one layer, on uniform shares', () => {
  afterEach(() => vi.restoreAllMocks())

  test.each([
    ['ensei', 'blocks of channels', layer(13, 11, same(16, 3)), 24, { requests: 2, replies: 2 }],
    [
      'ensei',
      'groups over several sheets',
      layer(6, 9, same(56, 3), same(50, 5), 3),
      40,
      { requests: 4, replies: 6 },
    ],
    ['gazelle', 'many diagonals', layer(1100, 1500), 22, { requests: 2, replies: 2 }],
    [
      'gazelle',
      'inputs in both halves of the slots',
      layer(20_000, 3),
      34,
      { requests: 3, replies: 2 },
    ],
    ['gazelle', 'the widest prime', layer(300, 70), 48, { requests: 1, replies: 1 }],
  ] as const)(
    '%s with %s is right, and its noise is within the bound',
    (method, _, shape, bits, least) => {
      const [random, gainBits, math] = [
        new Random(bits),
        Math.min(30, bits - 4),
        new WordMath(core),
      ]
      const plan = planLinear(method, { shape, bits, gainBits })
      expect(plan.requests).toBeGreaterThanOrEqual(least.requests)
      expect(plan.replies).toBeGreaterThanOrEqual(least.replies)
      const { plainModulus, floodBits } = plan.flooded
      const { ring, secret, keys } = keysFor(plan)
      const most = Math.floor((2 ** gainBits - 1) / fanInOf(shape))
      const weights = new Int32Array(shape.outputChannels * fanInOf(shape)).map(() =>
        random.flag() ? most : -most,
      )
      const input = inputFor(random, shape, bits - gainBits)
      const own = math.uniform(input.length, plainModulus)
      const request = plan.encrypt(
        math.add(math.of(input), math.affine(own, -1, 0, plainModulus), plainModulus),
        secret,
      )

      // The noise is too small a part of a step to measure, so it is scaled until its bound is 1/4.
      const bound = (plan.noiseBound * plainModulus) / productOf(ring.parameters.primes)
      const [noises, { reveal }] = [[], FloodedScheme.prototype]
      vi.spyOn(FloodedScheme.prototype, 'reveal').mockImplementation(function (x, publicKey) {
        noises.push(
          new Scheme(ring, plainModulus, 'slots').measureNoise(
            ring.scale(x, Math.floor(1 / 4 / bound)),
            secret,
          ),
        )
        return reveal.call(this, x, publicKey)
      })
      const { reply, share } = plan.respond(new ByteReader(request, 'request'), own, weights, keys)
      expect(noises).toHaveLength(plan.replies)
      expect(Math.max(...noises)).toBeLessThan(1 / 4)
      expect(Math.max(...noises)).toBeGreaterThan(2 ** -24)
      expect(2 ** floodBits).toBeGreaterThanOrEqual(
        2 ** 40 * plan.noiseBound * ring.degree * plan.replies,
      )

      const sums = [
        ...math.add(share, plan.decrypt(new ByteReader(reply, 'reply'), secret), plainModulus),
      ].map(Number)
      const expected = convolveByHand(
        { shape, parameters: { weights, biases: new Float64Array(outputSizeOf(shape)) } },
        input,
      )
      expect(sums.map((sum) => (2 * sum > plainModulus ? sum - plainModulus : sum))).toEqual(
        expected,
      )
    },
  )
})

describe('planning', () => {
  const taskOf = (shape, bits = 24) => ({ shape, bits, gainBits: 12 })

  test('every ring has 128-bit security', () => {
    for (const ring of [...PLAIN_RINGS, ...ROTATING_RINGS])
      expect(securityBitsOf(ring.degree, modulusBitsOf(ring))).toBeGreaterThanOrEqual(128)
  })

  test.each([
    ['ensei', PLAIN_RINGS],
    ['gazelle', ROTATING_RINGS],
  ] as const)('%s has a prime and a shared ring for every width', (method, rings) => {
    for (let bits = 3; bits <= 48; bits++) {
      const { ring, plainModulus } = planLinear(
        method,
        taskOf(method === 'ensei' ? layer(3, 4, same(43, 3)) : layer(500, 100), bits),
      ).flooded
      expect(rings).toContain(ring)
      expect(plainModulus % (2 * ring.degree * (method === 'ensei' ? 45 : 1))).toBe(1)
      expect(plainModulus).toBeGreaterThan(2 ** (bits + 1))
      expect(plainModulus).toBeLessThan(2 ** 50)
    }
  })

  test('Gazelle takes only layers whose one window is the whole input', () => {
    const misfits = [
      same(3, 3),
      pointwiseAxis(2),
      { ...whole(3), before: 1 },
      { ...whole(3), dilation: 2 },
      { ...whole(3), kernel: 2 },
    ]
    for (const shape of [
      layer(4, 4, whole(3), whole(3), 2),
      ...misfits.map((axis) => layer(4, 4, whole(3), axis)),
    ]) {
      expect(planLinear('gazelle', taskOf(shape))).toBeUndefined()
    }
  })

  test.each([
    ['coefficients', layer(32, 32, same(32, 3))],
    ['coefficients', layer(256, 10)],
    ['ensei', layer(256, 256, same(6, 3), same(6, 3), 256)],
    ['gazelle', layer(2 ** 17, 128)],
  ])('%s is chosen where it is the cheapest', (method, shape) => {
    const task = { shape, bits: 24, gainBits: 18 }
    expect(chooseMethod(task, 'test')).toBe(method)
    const plans = (['coefficients', 'ensei', 'gazelle'] as const).flatMap(
      (each) => planLinear(each, task) ?? [],
    )
    expect(costOf(planLinear(method, task))).toBe(Math.min(...plans.map(costOf)))
  })

  test('the largest shapes get a plan or a refusal', () => {
    const most = 2 ** 20
    const [sparse, wide] = [
      { ...pointwiseAxis(1024), stride: most },
      { ...whole(1024), dilation: most },
    ]
    expect(planLinear('ensei', taskOf(layer(1, 1, sparse))).replies).toBe(most / 8192)
    expect(planLinear('ensei', taskOf(layer(most, most, whole(1), whole(1), most))).requests).toBe(
      most / 8192,
    )
    expect(planLinear('gazelle', taskOf(layer(most, 1))).replies).toBe(1)
    expect(() => chooseMethod(taskOf(layer(1, 1, wide)), 'conv1')).toThrow(
      failure('MODEL_TOO_LARGE', /conv1/),
    )
  })
})

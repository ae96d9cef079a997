import * as inference from 'cipherloom/inference'
import { expect, test, vi } from 'vitest'
import { planSelectors } from '../../../../ts/analysis/selector-plan.js'
import { loadHost } from '../../../../ts/protocols/hosts.js'
import { bitsOf } from '../../../../ts/protocols/inference/forest/codes.js'
import { sumEncrypted } from '../../../../ts/protocols/inference/forest/trees.js'
import { ByteReader } from '../../../../ts/runtime/bytes.js'
import { SelectorCircuit } from '../../../../ts/schemes/gsw/selector-circuit.js'
import { keyElementsOf, SelectorScheme } from '../../../../ts/schemes/gsw/selector-scheme.js'
import { Secret } from '../../../../ts/schemes/rlwe/secret.js'
import { SwitchingKeys } from '../../../../ts/schemes/rlwe/switching-keys.js'
import { failure } from '../../../support/errors.js'
import { branch, leaf, neighbours, writeForest } from '../../../support/forests.js'
import { manifestOf, withClient } from '../support.js'
import { connectLocally, core, partsOf } from './support.js'

const compile = (spec, range) => inference.compile(writeForest(spec), { range })
const stump = (threshold, mode = 'LEQ', yes = 1, no = 2) => ({
  features: 1,
  trees: [branch(0, mode, threshold, leaf(yes), leaf(no))],
})

test('a served classifier gives labels and probabilities, one round each, at the planned sizes', async () => {
  const rich = branch(1, 'GT', 52_000.3, leaf(0, 0.25, 0.75), leaf(0.25, 0.5, 0.25))
  const trees = [branch(0, 'LEQ', 30.5, leaf(1, 0, 0), rich)]
  const labels = ['young', 'löw', 'high']
  const service = await compile({ features: 3, labels, trees }, [
    [18, 100],
    [0, 1e6],
    [5, 5],
  ])
  const { plan } = service
  expect(plan).toMatchObject({ scheme: 'gsw', securityBits: 128, output: { shape: [1], labels } })
  const watched = vi.fn(fetch)
  const use = async (client) => {
    expect(client.plan).toEqual(plan)
    expect(client.setupCost.keyBytes).toBe(plan.keyBytes)
    watched.mockClear()
    const { uploadBytes, downloadBytes } = plan
    expect(await client.run([31, 60_000, 5])).toMatchObject({
      output: [2],
      label: 'high',
      probabilities: [0, 0.25, 0.75],
      cost: { uploadBytes, downloadBytes },
    })
    const refused = [
      [() => client.run([101, 0, 5]), failure('OUT_OF_RANGE', /index 0.*18 to 100/)],
      [() => client.run([20, Number.NaN, 5]), failure('NOT_A_NUMBER', /index 1/)],
      [() => client.run([20, 0]), failure('INVALID_ARGUMENT', /length 2/)],
      [
        () =>
          client.runBatch([
            [20, 0, 5],
            [20, 0, 6],
          ]),
        failure('OUT_OF_RANGE', /input 1/),
      ],
      [() => client.runBatch([], { layout: 'slots' }), failure('INVALID_ARGUMENT', /layout/)],
    ] as const
    for (const [call, error] of refused) await expect(call()).rejects.toEqual(error)
    expect(watched).toHaveBeenCalledOnce()
    expect(
      await client.runBatch([
        [30.5, 0, 5],
        [100, 0, 5],
      ]),
    ).toMatchObject({
      outputs: [[0], [1]],
      labels: ['young', 'löw'],
      probabilities: [
        [1, 0, 0],
        [0.25, 0.5, 0.25],
      ],
    })
    await client.close()
    await expect(client.run([20, 0, 5])).rejects.toEqual(failure('CLOSED', /closed/))
  }
  await withClient(service, use, { fetch: watched })
})

test.each([
  ['LEQ', 0.5, [0, 1], 2, [1, 1, 1, 2, 2]],
  ['LT', -2, [-8, 7], 3, [1, 1, 2, 2, 2]],
  ['EQ', 3, [0, 7], 4, [2, 2, 1, 2, 2]],
  ['NEQ', 0.3, [-1, 1], 31, [1, 1, 2, 1, 1]],
  ['GT', 0, [-4, 4], 2, [2, 2, 2, 1, 1]],
])(
  '%s %d in %j takes %i bits, and is exact when encrypted',
  async (mode, threshold, range, bits, answers) => {
    const service = await compile(stump(threshold, mode), range)
    expect(service.plan.input.bits).toEqual([bits])
    const rows = [range[0], ...neighbours(threshold), range[1]].map((x) => [x])
    const expected = answers.map((answer) => [answer])
    expect((await (await connectLocally(service)).runBatch(rows)).outputs).toEqual(expected)
  },
)

test('the greatest digits of the most sums do not wrap around, and the error is within the plan', async () => {
  // 47 ones in binary fill every digit.
  const values = Array.from({ length: 256 }, (_, at) => (at % 2 ? 1 : -1) * (1 - 2 ** -47))
  const doubles = (list) => ({ shape: [list.length], values: list, type: 'float64' })
  const attributes = {
    target_weights: undefined,
    target_weights_as_tensor: doubles([...values, ...values, ...values]),
    base_values_as_tensor: doubles(values),
  }
  const trees = [0, 1, 2].map(() => leaf(...values))
  const full = await compile({ features: 1, targets: 256, trees, attributes }, [0, 1])
  const { output } = await (await connectLocally(full)).run([0])
  expect(output).toEqual(values.map((value) => 4 * Math.sign(value)))

  const small = Math.fround(1e-12)
  const mixed = await compile({ features: 1, trees: [leaf(1), leaf(small), leaf(-1)] }, [0, 1])
  const error = Math.abs(mixed.runInClear([0])[0] - small)
  expect(error).toBeGreaterThan(0)
  expect(error).toBeLessThan(mixed.precision.maxError)
  expect(mixed.precision.maxError).toBeLessThan(1e-13)
})

test('the noise of many equal trees adds up like that of independent ones', async () => {
  const count = 400
  const trees = new Array(count).fill(branch(0, 'LEQ', 0, leaf(0.3), leaf(-0.7)))
  const { manifest, trees: nodes } = partsOf(await compile({ features: 1, trees }, [0, 1]))
  const scheme = new SelectorScheme(core, manifest.selectors)
  const secret = Secret.generate(scheme.ring)
  const keys = SwitchingKeys.generate(secret, keyElementsOf(scheme.plan))
  const query = scheme.encryptBits(bitsOf(manifest.codings, Float64Array.of(1)), secret)
  const deepen = (node) => ('cuts' in node ? { ...node, inside: node } : node)
  const [few, all] = [1, count].map((length) =>
    SelectorCircuit.run(scheme, keys, (circuit) => {
      const bits = circuit.readBits(new ByteReader(query, 'query'), 1, 'secret')
      const total = sumEncrypted(circuit, manifest, nodes.slice(0, length).map(deepen), bits)
      return scheme.bfv.measureNoise(circuit.toPair(total), secret)
    }),
  )
  expect(all / few).toBeLessThan(3 * Math.sqrt(count))
  const needs = {
    plainModulus: scheme.plan.plainModulus,
    bits: 1,
    replies: 1,
    key: 'secret',
  } as const
  expect(all).toBeLessThan(planSelectors({ ...needs, products: 2 * count }).noiseBound)
})

test('the manifest is the same for other thresholds, leaves and base values', async () => {
  const [x, y] = await Promise.all(
    [
      { ...stump(0.3, 'LEQ', 1.5, -1.1), base: [0.2] },
      { ...stump(0.7123, 'GT', 0.1, 1.9), base: [-1] },
    ].map(async (spec) => manifestOf(await compile(spec, [0, 1]))),
  )
  // The header with the random service id, and the checksum, are left out.
  expect(x.subarray(28, -4)).toEqual(y.subarray(28, -4))
})

test('requests are fresh, and messages for others are refused', async () => {
  const service = await compile(stump(0.5), [0, 1])
  const [requests, replies] = [[], []]
  const client = await connectLocally(service, (channel) => ({
    exchange: async (request) => {
      requests.push(request)
      replies.push(await channel.exchange(request))
      return replies[0]
    },
  }))
  expect((await client.run([1])).output).toEqual([2])
  await expect(client.run([1])).rejects.toEqual(failure('DAMAGED_DATA', /another request/))
  const equal = requests[0].filter((byte, at) => byte === requests[1][at])
  expect(equal.length).toBeLessThan(requests[0].length / 50)

  for (const [target, code] of [
    [service, 'KEY_MISMATCH'],
    [await compile(stump(0.5), [0, 1]), 'PARAMETER_MISMATCH'],
  ] as const) {
    const other = await connectLocally(target, (channel) => ({
      exchange: () => channel.exchange(requests[0]),
    }))
    await expect(other.run([0])).rejects.toMatchObject({ code })
  }
  expect((await loadHost(service.toBytes())).limits.requestBytes).toBe(requests[0].length)
})

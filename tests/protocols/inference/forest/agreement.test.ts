import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { compile } from '../../../../ts/protocols/inference/index.js'
import {
  branch,
  type ForestSpec,
  leaf,
  MODES,
  neighbours,
  randomTree,
  writeForest,
} from '../../../support/forests.js'
import { node } from '../../../support/onnx-model.js'
import { runFloat } from '../../../support/onnxruntime.js'
import { Random } from '../../../support/random.js'
import { answersInClear, connectLocally, expectAnswer, reference } from './support.js'

const data = process.env.CIPHERLOOM_TEST_DATA
const TRANSFORMS = ['NONE', 'SOFTMAX', 'SOFTMAX_ZERO', 'LOGISTIC']
const RANGES = [
  [-8, 8],
  [0, 1],
  [-1e30, 1e30],
  [-700, -3],
  [0.1, 0.7],
  [-1e-40, 1e-40],
]

/** Rows lie on and beside the thresholds, traced back through any Scaler, and at the ranges' ends. */
function randomCase(seed: number) {
  const random = new Random(seed)
  const features = random.int(1, 3)
  const range = Array.from({ length: features }, () => random.pick(RANGES))
  const inputType = seed % 5 === 4 ? 'float64' : 'float32'
  const isScaled = seed % 3 === 2
  const offset = [...random.floats(features, -2, 2)]
  const scale = [...random.floats(features, -3, 3)]
  const points = range.map(([low, high]) => {
    const step = random.pick([0, 0.25, 1])
    const drawn = [...random.floats(3, low, high)].map((x) =>
      step ? Math.round(x / step) * step : x,
    )
    return [low, high, 0, ...drawn].map(Math.fround)
  })
  const modes = random.flag() ? MODES : [random.pick(MODES)]
  const test = () => {
    const feature = random.int(0, features - 1)
    const x = random.pick(points[feature])
    const scaled = Math.fround(x - offset[feature]) * scale[feature]
    return [feature, random.pick(modes), isScaled ? scaled : x] as const
  }
  const labels = random.pick([undefined, [7, -2, 2 ** 40], ['a', 'ß', '', '__proto__']])
  const sums = labels?.length ?? random.int(1, 3)
  const makeLeaf = () => leaf(...random.floats(sums))
  const spec: ForestSpec = {
    features,
    inputType,
    labels,
    targets: sums,
    trees: Array.from({ length: random.int(1, 4) }, () => randomTree(random, 3, test, makeLeaf)),
    base: random.maybe([...random.floats(sums)]),
    attributes: {
      post_transform: random.pick(TRANSFORMS),
      aggregate_function: labels ? undefined : random.pick(['SUM', 'AVERAGE']),
    },
    before: [
      ...(seed % 4 === 1 ? [{ op: 'Cast', attributes: { to: random.pick([1, 11]) } }] : []),
      ...(isScaled
        ? [{ op: 'Scaler', attributes: { offset: { floats: offset }, scale: { floats: scale } } }]
        : [{ op: 'Identity' }]),
    ],
  }
  const bits = inputType === 'float64' ? 64 : 32
  const values = points.map((own, at) => {
    const near = own.flatMap((x) => [...neighbours(x, isScaled ? 3 : 1), ...neighbours(x, 1, bits)])
    return [...range[at], ...near.filter((x) => x >= range[at][0] && x <= range[at][1])]
  })
  const rows = Array.from({ length: 40 }, () => values.map((own) => random.pick(own)))
  return { onnx: writeForest(spec), range, rows, inputType }
}

async function compare(spec: ForestSpec, rows: number[][], context = '', within?: number) {
  const onnx = writeForest(spec)
  const service = await compile(onnx, { range: [-(2 ** 30), 2 ** 30] })
  const expected = await reference(onnx, rows, spec.inputType)
  for (const [at, answer] of answersInClear(service, rows).entries()) {
    expectAnswer(answer, expected[at], context, within)
  }
  return service
}

describe('against onnxruntime', () => {
  test('100 random forests agree on and beside their thresholds, and 10 when encrypted', async () => {
    for (let seed = 0; seed < 100; seed++) {
      const { onnx, range, rows, inputType } = randomCase(seed)
      const service = await compile(onnx, { range })
      const expected = await reference(onnx, rows, inputType)
      const answers = answersInClear(service, rows)
      for (const [at, answer] of answers.entries())
        expectAnswer(answer, expected[at], `seed ${seed}, ${rows[at]}`)
      expect(service.runInClear(rows[0])).toEqual(answers[0].output)
      if (seed >= 10) continue
      const client = await connectLocally(service)
      expect(await client.run(rows[0])).toMatchObject(answers[0])
    }
  })

  const steps = (leaves) => leaves.reduceRight((no, yes, at) => branch(0, 'LEQ', at, yes, no))
  const ROWS = [[0], [1], [2], [3]]

  test('each form of a two-class model agrees or is refused, and the usual ones agree', async () => {
    for (const labels of [
      [0, 1],
      [5, 3],
      ['no', 'yes'],
    ]) {
      for (const named of [[0], [1], [0, 1]]) {
        for (const values of [
          [0, 0.25, 0.5, 0.75],
          [-1, 0, 0.25, 2],
        ]) {
          for (const base of [[], [0.125], [-0.125, 0.375]]) {
            for (const post_transform of TRANSFORMS) {
              const leaves = values.map((value) => ({
                leaf: Object.fromEntries(named.map((id, at) => [id, at ? 1 - value : value])),
              }))
              const spec = {
                features: 1,
                labels,
                base,
                trees: [steps(leaves)],
                attributes: { post_transform },
              }
              await compare(
                spec,
                ROWS,
                JSON.stringify({ labels, named, values, base, post_transform }),
              ).catch((error) => {
                if (!(named.includes(1) && error.code === 'UNSUPPORTED_MODEL')) throw error
              })
            }
          }
        }
      }
    }
  })

  test('a class that no reached leaf names cannot win', async () => {
    const trees = [
      steps([{ leaf: { 1: -2, 2: -1 } }, { leaf: { 1: -1 } }, { leaf: { 2: 0 } }, leaf(1, 3)]),
    ]
    const service = await compare({ features: 1, labels: [0, 1, 2], trees }, ROWS)
    expect(ROWS.flatMap(service.runInClear)).toEqual([2, 1, 2, 1])
    await compare({ features: 1, labels: [0, 1, 2], trees, base: [0, 0, 0] }, ROWS)
  })

  test('ties go to the first class, and one float step breaks them', async () => {
    const votes = Array.from({ length: 10 }, (_, at) => branch(0, 'GT', at, leaf(0.1), leaf(0)))
    const split = await compare({ features: 1, labels: [0, 1], trees: votes }, [[4], [5], [6]])
    expect([[5], [6]].flatMap(split.runInClear)).toEqual([0, 1])
    const trees = [steps(neighbours(0.3).map((near) => leaf(0.1, 0.3, near)))]
    const service = await compare({ features: 1, labels: [0, 1, 2], trees }, ROWS)
    expect(ROWS.flatMap(service.runInClear)).toEqual([1, 1, 2, 2])
  })

  test('PROBIT, MAX of one tree, whole inputs, odd thresholds and shared subtrees', async () => {
    const trees = [steps([0.02, 0.3, 0.6, 0.99].map((value) => leaf(value)))]
    await compare({ features: 1, trees, attributes: { post_transform: 'PROBIT' } }, ROWS, '', 2e-4)
    await compare(
      { features: 1, trees, base: [3], attributes: { aggregate_function: 'MAX' } },
      ROWS,
    )
    const wide = [branch(0, 'LEQ', 2 ** 25, leaf(1), leaf(2))]
    const whole = [0, 1, 2, 3, 4].map((step) => [2 ** 25 + step])
    await compare(
      {
        features: 1,
        labels: [0, 1],
        trees: [branch(0, 'LEQ', 2 ** 25, leaf(0), leaf(1))],
        inputType: 'int64',
      },
      whole,
    )
    const toDouble = [{ op: 'Cast', attributes: { to: 11 } }]
    await compare({ features: 1, trees: wide, inputType: 'int64', before: toDouble }, whole)
    const odd = [Infinity, -Infinity, Number.NaN].flatMap((threshold, row) =>
      MODES.map((mode, at) => branch(0, mode, threshold, leaf(2 ** (6 * row + at)), leaf(0))),
    )
    await compare({ features: 1, trees: odd }, ROWS, '', 0)
    const either = branch(0, 'EQ', 1, leaf(5), branch(0, 'EQ', 3, leaf(5), leaf(7)))
    const shared = {
      nodes_treeids: [0, 0, 0, 0],
      nodes_nodeids: [0, 1, 2, 3],
      nodes_featureids: [0, 0, 0, 0],
      nodes_modes: { strings: ['BRANCH_EQ', 'BRANCH_EQ', 'LEAF', 'LEAF'] },
      nodes_values: { floats: [1, 3, 0, 0] },
      nodes_truenodeids: [2, 2, 0, 0],
      nodes_falsenodeids: [1, 3, 0, 0],
      target_nodeids: [2, 3],
      target_treeids: [0, 0],
      target_ids: [0, 0],
      target_weights: { floats: [5, 7] },
    }
    const service = await compare({ features: 1, trees: [either], attributes: shared }, ROWS)
    expect(ROWS.flatMap(service.runInClear)).toEqual([7, 5, 7, 5])
  })

  test('attributes given as tensors keep double precision', async () => {
    const doubles = (...values) => ({ shape: [values.length], values, type: 'float64' })
    const attributes = {
      nodes_values: undefined,
      nodes_values_as_tensor: doubles(0.1, 0, 0),
      target_weights: undefined,
      target_weights_as_tensor: doubles(1000.00001, 1000.00002),
      base_values_as_tensor: doubles(-1000),
    }
    const trees = [branch(0, 'LT', 0, leaf(0), leaf(0))]
    const rows = neighbours(0.1, 1, 64).map((x) => [x])
    await compare({ features: 1, trees, attributes, inputType: 'float64' }, rows, '', 1e-10)
  })
})

test("output is the model's first output, through Cast, Identity and ZipMap", async () => {
  const spec = { features: 1, labels: [4, 5, 6], trees: [leaf(0.25, 0.5, 0.25)] }
  const zip = {
    ...node('ZipMap', ['scores'], 'map', { classlabels_int64s: spec.labels }),
    domain: 'ai.onnx.ml',
  }
  const after = [node('Cast', ['label'], 'cast', { to: 7 }), node('Identity', ['cast'], 'y'), zip]
  const outputOf = async (changes) =>
    (await compile(writeForest({ ...spec, after, ...changes }), { range: [0, 1] })).runInClear([0])
  expect(await outputOf({ outputs: ['y', 'map'] })).toEqual([5])
  expect(await outputOf({ outputs: ['map', 'y'] })).toEqual([0.25, 0.5, 0.25])
  expect(await outputOf({ outputs: ['scores'] })).toEqual([0.25, 0.5, 0.25])
  expect(await outputOf({ labels: ['a', 'b', 'c'] })).toEqual([1])
})

test.skipIf(!data)("skl2onnx's iris forest gives onnxruntime's class", async () => {
  const onnx = readFileSync(join(data, 'onnx/skl2onnx-rf-iris.onnx'))
  const range = [
    [4, 8],
    [2, 4.5],
    [1, 7],
    [0, 2.5],
  ] as const
  const random = new Random(1)
  // Iris is measured in tenths, and thresholds lie on tenths or halfway between them.
  const rows = Array.from({ length: 100 }, () =>
    range.map(([low, high]) => random.int(20 * low, 20 * high) / 20),
  )
  const expected = await runFloat(onnx, [1, 4], rows)
  const service = await compile(onnx, { range })
  expect(rows.map(service.runInClear)).toEqual(expected)
  expect((await (await connectLocally(service)).run(rows[0])).output).toEqual(expected[0])
})

// The operators of both readers are in the other onnx-* files, whose cases run through both.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, it } from 'vitest'
import { floats, ints, type NodeSpec, node, type TensorSpec } from '../support/onnx-model.js'
import { Random } from '../support/random.js'
import { asLayers, expectReadingsMatch } from './support/onnx-reference.js'
import { checkOperator, randomTensor } from './support/operator-cases.js'

const INTERACTIVE = { interactiveOnly: true }

checkOperator(
  'Relu',
  (random) => ({
    inputs: { x: [random.int(1, 3), 3] },
    initializers: { c: randomTensor(random, [3]) },
    nodes: [node('Relu', ['x'], 'a'), node('Relu', ['c'], 'b'), node('Add', ['a', 'b'], 'y')],
  }),
  INTERACTIVE,
)

checkOperator(
  'Clip',
  (random) => {
    const opset = random.int(8, 21)
    // Only the input form may have bounds that cross.
    const min = random.pick([undefined, 0, -3.4028234e38, random.next() - (opset < 11 ? 1 : 0.5)])
    const max = random.pick([undefined, 6, 3.4028234e38, random.next() / 2])
    const attribute = (float?: number) => (float === undefined ? undefined : { float })
    const clip =
      opset < 11
        ? node('Clip', ['x'], 'y', { min: attribute(min), max: attribute(max) })
        : node('Clip', ['x', min === undefined ? '' : 'min', ...(max ? ['max'] : [])], 'y')
    const initializers = { min: floats([], [min ?? 0]), max: floats([], [max ?? 0]) }
    return { opset, inputs: { x: [2, 9] }, initializers, nodes: [clip] }
  },
  INTERACTIVE,
)

checkOperator(
  'Max and Min',
  (random) => ({
    inputs: { x: [3, random.pick([1, 3])] },
    initializers: { c: randomTensor(random, random.pick([[], [1, 1, 1], [3], [2, 1, 1]])) },
    nodes: [
      node('Transpose', ['x'], 't'),
      node(
        random.pick(['Max', 'Min']),
        random.shuffled(['x', ...random.pick([[], ['c'], ['c'], ['t'], ['c', 't']])]),
        'y',
      ),
    ],
  }),
  INTERACTIVE,
)

/** Every value has the shape [batch, 3, 3, 3], so that any step can follow any other. */
function randomNetwork(random: Random, length: number) {
  const names = ['x']
  const nodes: NodeSpec[] = []
  const initializers: Record<string, TensorSpec> = {}
  const constant = (tensor: TensorSpec): string => {
    const name = `c${Object.keys(initializers).length}`
    initializers[name] = tensor
    return name
  }
  const weights = (shape: number[], low = -1) => constant(randomTensor(random, shape, low))
  const spread = (low?: number) =>
    weights(random.pick([[], [3], [3, 1, 1], [3, 1, 3], [3, 3, 3]]), low)
  for (let i = 0; i < length; i++) {
    const [a, b, y] = [names[i], random.pick(names), `v${i}`]
    const [inner, group] = [`${y} before`, random.pick([1, 3])]
    const filters = () => [weights([3, 3 / group, 3, 3], -0.9), weights([3])]
    const pool = { kernel_shape: [2, 2], pads: [1, 0, 0, 1] }
    const choices = [
      () => [node('Conv', [a, ...filters()], y, { group, pads: [1, 1, 1, 1] })],
      () => [
        node(
          'Pad',
          [a, constant(ints([0, 0, 2, 0, 0, 0, 0, 2])), random.flag() ? weights([]) : ''],
          inner,
        ),
        node('Conv', [inner, ...filters()], y, { group }),
      ],
      () => [node('MatMul', random.shuffled([a, weights([3, 3])]), y)],
      () => [
        node(
          'BatchNormalization',
          [a, weights([3]), weights([3]), weights([3]), weights([3], 0.5)],
          y,
        ),
      ],
      () => [node(random.pick(['Add', 'Sub', 'Mul']), random.shuffled([a, spread()]), y)],
      () => [node('Mul', [spread(), a], y)],
      () => [node('Div', [a, spread(0.5)], y)],
      () => [node(random.pick(['Add', 'Add', 'Sub']), [a, b], y)],
      () => [node(random.pick(['Relu', 'Relu', 'Neg']), [a], y)],
      () => [node(random.pick(['MaxPool', 'AveragePool']), [a], y, pool)],
      () => [node('Transpose', [a], y, { perm: [0, ...random.shuffled([1, 2, 3])] })],
      () => [
        node('Concat', [a, b], inner, { axis: 1 }),
        node('Gather', [inner, constant(ints(random.ints(3, 0, 5)))], y, { axis: 1 }),
      ],
    ]
    nodes.push(...random.pick(choices)())
    names.push(y)
  }
  return {
    opset: random.int(11, 21),
    inputs: { x: [random.pick(['batch', 2]), 3, 3, 3] },
    initializers,
    nodes,
  }
}

for (const length of [4, 12]) {
  checkOperator(
    `A network of ${length} random steps`,
    (random) => randomNetwork(random, length),
    INTERACTIVE,
  )
}

const dataFolder = process.env.CIPHERLOOM_TEST_DATA

describe.skipIf(!dataFolder)('exported models as layers', () => {
  it.each([
    ['zoo-mnist-8', 'linear clip maximum linear clip maximum linear'],
    ['heman-lenet5', 'linear clip mix linear clip mix linear clip linear clip linear'],
    ['winml-cifar10-cnn', 'linear clip linear clip maximum linear clip linear clip linear'],
    ['winml-iris-mlp', 'linear clip linear clip linear'],
  ])('%s matches onnxruntime', async (name, kinds) => {
    const bytes = readFileSync(join(dataFolder ?? '', 'onnx', `${name}.onnx`))
    const model = asLayers(bytes)
    expect(model.graph.layers.map(({ kind }) => kind).join(' ')).toBe(kinds)
    for (const seed of [0, 1, 2]) await expectReadingsMatch(bytes, [model], new Random(seed))
  })
})

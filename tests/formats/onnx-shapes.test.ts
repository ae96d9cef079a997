import { sizeOf } from '../../ts/runtime/shape.js'
import { floats, ints, node } from '../support/onnx-model.js'
import type { Random } from '../support/random.js'
import { checkOperator, randomTensor } from './support/operator-cases.js'

/** Some of the axes, in any order, counted from either end where the opset allows it. */
function someAxes(random: Random, rank: number, opset: number): number[] {
  const axes = random.shuffled([...Array(rank).keys()]).slice(random.int(0, rank - 1))
  return axes.map((axis) => (opset >= 11 && random.flag() ? axis - rank : axis))
}

checkOperator('Pad', (random) => {
  const opset = random.int(8, 21)
  const shape = random.ints(random.int(1, 4), 5, 6)
  const mode = random.pick([
    undefined,
    'constant',
    'reflect',
    'edge',
    opset >= 19 ? 'wrap' : 'edge',
  ])
  const axes = opset >= 18 ? random.maybe(someAxes(random, shape.length, opset)) : undefined
  const pads = random.ints(2 * (axes ?? shape).length, -1, 2)
  const value = random.maybe(random.next())
  const pad =
    opset < 11
      ? node('Pad', ['x'], 'y', { mode, pads, value: value && { float: value } })
      : node('Pad', ['x', 'pads', value ? 'value' : '', ...(axes ? ['axes'] : [])], 'y', { mode })
  const initializers = { pads: ints(pads), value: floats([], [value ?? 0]), axes: ints(axes ?? []) }
  return { opset, inputs: { x: shape }, initializers, nodes: [pad] }
})

checkOperator('Flatten', (random) => ({
  opset: random.int(11, 21),
  inputs: { x: random.ints(3, 1, 4) },
  nodes: [node('Flatten', ['x'], 'y', { axis: random.maybe(random.int(-3, 3)) })],
}))

checkOperator('Reshape', (random) => {
  const [a, b, c] = random.ints(3, 1, 4)
  const shape = random.pick([[-1], [0, -1], [c, -1, a], [0, 0, c, 1], [a * b, c], [-1, 0]])
  return {
    inputs: { x: [a, b, c] },
    initializers: { shape: ints(shape) },
    nodes: [node('Reshape', ['x', 'shape'], 'y')],
  }
})

checkOperator('Transpose', (random) => {
  const shape = random.ints(random.int(1, 5), 1, 4)
  const perm = random.maybe(random.shuffled([...shape.keys()]))
  return { inputs: { x: shape }, nodes: [node('Transpose', ['x'], 'y', { perm })] }
})

for (const operator of ['Squeeze', 'Unsqueeze']) {
  checkOperator(operator, (random) => {
    const opset = random.int(8, 21)
    const chosen = someAxes(random, 4, opset)
    const isChosen = (axis: number): boolean => chosen.includes(axis) || chosen.includes(axis - 4)
    const lengths = random.ints(4, 1, 3)
    const shape =
      operator === 'Squeeze'
        ? lengths.map((length, axis) => (isChosen(axis) ? 1 : length))
        : lengths.slice(chosen.length)
    const axes = operator === 'Squeeze' ? random.maybe(chosen) : chosen
    const view =
      opset < 13 || !axes
        ? node(operator, ['x'], 'y', { axes })
        : node(operator, ['x', 'axes'], 'y')
    return { opset, inputs: { x: shape }, initializers: { axes: ints(chosen) }, nodes: [view] }
  })
}

checkOperator('Slice', (random) => {
  const opset = random.int(8, 21)
  const axes = someAxes(random, 3, opset)
  const steps = axes.map(() => (opset < 10 ? 1 : random.pick([1, 2, 3, -1, -2])))
  const lower = (): number => random.pick([0, 1, -5, -100])
  const upper = (): number => random.pick([3, 4, -1, 100])
  const starts = steps.map((step) => (step > 0 ? lower() : upper()))
  const ends = steps.map((step) => (step > 0 ? upper() : lower()))
  const farEnds = ends.map((end) =>
    end === 100 ? 2n ** 63n - 1n : end === -100 ? -(2n ** 63n) : end,
  )
  const slice =
    opset < 10
      ? node('Slice', ['x'], 'y', { starts, ends, axes })
      : node('Slice', ['x', 'starts', 'ends', random.pick(['axes', '']), 'steps'], 'y')
  return {
    opset,
    inputs: { x: random.ints(3, 5, 6) },
    initializers: {
      starts: ints(starts),
      ends: ints(farEnds),
      axes: ints(axes),
      steps: ints(steps),
    },
    nodes: [slice],
  }
})

checkOperator('Gather', (random) => {
  const shape = random.pick([[], [3], [2, 2]])
  const count = sizeOf(shape)
  return {
    opset: random.int(11, 21),
    inputs: { x: random.ints(3, 3, 4) },
    initializers: { indices: ints(random.ints(count, -3, 2), shape) },
    nodes: [node('Gather', ['x', 'indices'], 'y', { axis: random.maybe(random.int(-3, 2)) })],
  }
})

checkOperator('Concat', (random) => {
  const shape = random.ints(3, 1, 3)
  const axis = random.int(-3, 2)
  const parts = random.shuffled(['x', 'square', 'c', 'x', 'c']).slice(random.int(0, 2))
  return {
    opset: random.int(11, 21),
    inputs: { x: shape },
    initializers: { c: randomTensor(random, shape.with(axis, random.int(1, 3))) },
    nodes: [node('Mul', ['x', 'x'], 'square'), node('Concat', parts, 'y', { axis })],
  }
})

checkOperator('ReduceProd of a shape', (random) => ({
  opset: random.int(10, 17),
  inputs: { x: ['batch', ...random.ints(3, 1, 4)] },
  initializers: { start: ints([random.int(1, 3)]), end: ints([4]), rest: ints([-1]) },
  nodes: [
    node('Shape', ['x'], 'shape'),
    node('Slice', ['shape', 'start', 'end'], 'lengths'),
    node('ReduceProd', ['lengths'], 'size'),
    node('Concat', ['rest', 'size'], 'flat', { axis: 0 }),
    node('Reshape', ['x', 'flat'], 'y'),
  ],
}))

checkOperator('Expand, as PyTorch writes it', (random) => {
  const shape = random.ints(3, 1, 3)
  const wanted = shape.map((length) => random.pick([-1, length > 1 ? length : 4]))
  return {
    opset: random.int(9, 21),
    inputs: { x: shape },
    initializers: {
      wanted: ints([2, ...wanted].slice(random.int(0, 2))),
      free: ints([-1]),
      one: ints([1]),
    },
    nodes: [
      node('Equal', ['wanted', 'free'], 'isFree'),
      node('Where', ['isFree', 'one', 'wanted'], 'shape'),
      node('Expand', ['x', 'shape'], 'y'),
    ],
  }
})

checkOperator("An exporter's helper nodes", (random) => {
  const [channels, width] = random.ints(2, 1, 4)
  return {
    opset: random.int(15, 21),
    inputs: { x: ['batch', channels, width], w: [3, channels * width] },
    initializers: {
      w: randomTensor(random, [3, channels * width]),
      storedBias: randomTensor(random, [3]),
      ratio: floats([], [0.5]),
    },
    nodes: [
      node('Identity', ['storedBias'], 'bias'),
      node('Cast', ['x'], 'cast', { to: 1 }),
      node('Shape', ['cast'], 'shape', { end: random.maybe(random.pick([1, -1])) }),
      node('Constant', [], 'zero', { value: ints([0], []) }),
      node('Gather', ['shape', 'zero'], 'batch'),
      node('Constant', [], 'axes', { value: ints([0]) }),
      node('Unsqueeze', ['batch', 'axes'], 'batchList'),
      node('Shape', ['w'], 'rest', { start: random.pick([1, -1]) }),
      node('Concat', ['batchList', 'rest'], 'flatShape', { axis: 0 }),
      node('Reshape', ['cast', 'flatShape'], 'flat'),
      { op: 'Dropout', inputs: ['flat', 'ratio'], outputs: ['kept', 'mask'] },
      node('Gemm', ['kept', 'w', 'bias'], 'y', { transB: 1 }),
    ],
  }
})

for (const operator of ['Softmax', 'LogSoftmax']) {
  checkOperator(`A final ${operator}`, (random) => {
    const opset = random.int(8, 21)
    const [shape, axis] = random.pick<[number[], number | undefined]>([
      [[1, 5], undefined],
      [[1, 5, 1, 1], 1],
      [[5], 0],
      opset < 13 ? [[1, 2, 3], undefined] : [[1, 1, 4], -1],
    ])
    const nodes = [node(operator, ['x'], 'y', { axis }), node('Flatten', ['y'], 'flat')]
    return { opset, inputs: { x: shape }, nodes: nodes.slice(0, random.int(1, 2)) }
  })
}

import { ints, type NodeSpec, node } from '../support/onnx-model.js'
import type { Random } from '../support/random.js'
import { checkOperator, randomTensor } from './support/operator-cases.js'

interface WindowCase {
  spatial: number[]
  kernel: number[]
  attributes: NodeSpec['attributes']
}

/** Stays within what onnxruntime accepts: pads below the kernel's size, no dilated auto_pad. */
function randomWindow(random: Random, allowsDilation: boolean, isPool = false): WindowCase {
  const rank = random.pick([1, 2, 2, 3])
  const autoPad = random.pick([undefined, 'NOTSET', 'VALID', 'SAME_UPPER', 'SAME_LOWER'])
  const isSame = autoPad?.startsWith('SAME')
  const kernel = random.ints(rank, 1, 4)
  const dilations = allowsDilation && !isSame ? random.maybe(random.ints(rank, 1, 2)) : undefined
  const spatial = kernel.map(
    (length, axis) => (length - 1) * (dilations?.[axis] ?? 1) + random.int(1, 5),
  )
  const hasPads = autoPad === undefined || autoPad === 'NOTSET'
  const pads = hasPads
    ? [...kernel, ...kernel].map((length) => random.int(0, length - 1))
    : undefined
  // Nor does it pool with SAME padding and a stride beyond the kernel.
  const strides = random.maybe(kernel.map((length) => random.int(1, isPool && isSame ? length : 3)))
  return { spatial, kernel, attributes: { auto_pad: autoPad, dilations, pads, strides } }
}

checkOperator('Conv', (random) => {
  const { spatial, kernel, attributes } = randomWindow(random, true)
  const [group, groupChannels, groupFilters] = random.ints(3, 1, 3)
  const filters = group * groupFilters
  const inputs = random.flag() ? ['x', 'w', 'b'] : ['x', 'w']
  return {
    inputs: { x: [random.int(1, 2), group * groupChannels, ...spatial] },
    initializers: {
      w: randomTensor(random, [filters, groupChannels, ...kernel]),
      b: randomTensor(random, [filters]),
    },
    nodes: [
      node('Conv', inputs, 'y', { ...attributes, group, kernel_shape: random.maybe(kernel) }),
    ],
  }
})

checkOperator('AveragePool', (random) => {
  const opset = random.int(8, 21)
  const { spatial, kernel, attributes } = randomWindow(random, opset >= 19, true)
  const pool = node('AveragePool', ['x'], 'y', {
    ...attributes,
    kernel_shape: kernel,
    count_include_pad: random.maybe(random.int(0, 1)),
    ceil_mode: opset >= 10 ? random.int(0, 1) : undefined,
  })
  return { opset, inputs: { x: [...random.ints(2, 1, 2), ...spatial] }, nodes: [pool] }
})

checkOperator(
  'MaxPool',
  (random) => {
    const opset = random.int(8, 21)
    const { spatial, kernel, attributes } = randomWindow(random, opset >= 10, true)
    const pool = node('MaxPool', ['x'], 'y', {
      ...attributes,
      kernel_shape: kernel,
      ceil_mode: opset >= 10 ? random.int(0, 1) : undefined,
    })
    return { opset, inputs: { x: [...random.ints(2, 1, 2), ...spatial] }, nodes: [pool] }
  },
  { interactiveOnly: true },
)

checkOperator(
  'GlobalMaxPool',
  (random) => ({
    inputs: { x: random.ints(random.int(3, 5), 1, 4) },
    nodes: [node('GlobalMaxPool', ['x'], 'y')],
  }),
  { interactiveOnly: true },
)

checkOperator('GlobalAveragePool', (random) => ({
  inputs: { x: random.ints(random.int(3, 5), 1, 4) },
  nodes: [node('GlobalAveragePool', ['x'], 'y')],
}))

for (const [operator, axesInputSince] of [
  ['ReduceMax', 18],
  ['ReduceMean', 18],
  ['ReduceSum', 13],
] as const) {
  checkOperator(
    operator,
    (random) => {
      const opset = random.int(11, 21)
      const axes = random.maybe(random.shuffled([0, -2, 2]).slice(random.int(0, 2)))
      const keepdims = random.maybe(random.int(0, 1))
      const reduce =
        opset < axesInputSince
          ? node(operator, ['x'], 'y', { axes, keepdims })
          : node(operator, axes ? ['x', 'axes'] : ['x'], 'y', {
              keepdims,
              noop_with_empty_axes: random.int(0, 1),
            })
      const initializers = { axes: ints(axes ?? []) }
      return { opset, inputs: { x: random.ints(3, 1, 4) }, initializers, nodes: [reduce] }
    },
    { interactiveOnly: operator === 'ReduceMax' },
  )
}

checkOperator('Gemm', (random) => {
  const opset = random.int(8, 21)
  const [rows, inner, columns] = random.ints(3, 1, 5)
  const [transA, transB] = random.ints(2, 0, 1)
  const left = transA ? [inner, rows] : [rows, inner]
  const right = transB ? [columns, inner] : [inner, columns]
  const inputOnLeft = random.flag()
  const factors = inputOnLeft ? ['x', 'w'] : ['w', 'x']
  const biasShape = random.pick([[], [1], [columns], [1, columns], [rows, 1], [rows, columns]])
  const gemm = node('Gemm', opset >= 11 && random.flag() ? factors : [...factors, 'c'], 'y', {
    transA,
    transB,
    alpha: random.maybe({ float: 4 * random.next() - 2 }),
    beta: random.maybe({ float: 4 * random.next() - 2 }),
  })
  return {
    opset,
    inputs: { x: inputOnLeft ? left : right },
    initializers: {
      w: randomTensor(random, inputOnLeft ? right : left),
      c: randomTensor(random, biasShape),
    },
    nodes: [gemm],
  }
})

checkOperator('MatMul', (random) => {
  const [rows, inner, columns] = random.ints(3, 1, 4)
  const batch = random.ints(2, 1, 3)
  const operand = (matrix: number[]): number[] =>
    random.next() < 0.2
      ? [inner]
      : [...batch.slice(random.int(0, 2)).map((length) => random.pick([1, length])), ...matrix]
  const [left, right] = [operand([rows, inner]), operand([inner, columns])]
  const inputOnLeft = random.flag()
  return {
    inputs: { x: inputOnLeft ? left : right },
    initializers: { w: randomTensor(random, inputOnLeft ? right : left) },
    nodes: [node('MatMul', inputOnLeft ? ['x', 'w'] : ['w', 'x'], 'y')],
  }
})

checkOperator('BatchNormalization', (random) => {
  const opset = random.pick([8, 8, 9, 14, 15, 21])
  const shape = random.ints(random.int(2, 4), 1, 4)
  const spatial = opset === 8 ? random.int(0, 1) : undefined
  const statistics = spatial === 0 ? shape.slice(1) : [shape[1]]
  const initializers = {
    scale: randomTensor(random, statistics),
    bias: randomTensor(random, statistics),
    mean: randomTensor(random, statistics),
    variance: randomTensor(random, statistics, 0.01, 2),
  }
  const attributes = { spatial, epsilon: random.maybe({ float: random.next() }) }
  const nodes = [node('BatchNormalization', ['x', ...Object.keys(initializers)], 'y', attributes)]
  return { opset, inputs: { x: shape }, initializers, nodes }
})

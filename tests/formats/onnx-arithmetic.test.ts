import { floats, ints, type NodeSpec, node } from '../support/onnx-model.js'
import type { Random } from '../support/random.js'
import { checkOperator, randomTensor } from './support/operator-cases.js'

function broadcastable(random: Random, shape: readonly number[]): number[] {
  return shape.slice(random.int(0, shape.length)).map((length) => random.pick([1, length, length]))
}

for (const operator of ['Add', 'Sub', 'Mul', 'Div']) {
  checkOperator(`${operator} with a constant`, (random) => {
    const shape = random.ints(4, 1, 3)
    const inputs = operator === 'Div' || random.flag() ? ['x', 'c'] : ['c', 'x']
    return {
      inputs: { x: broadcastable(random, shape) },
      initializers: { c: randomTensor(random, broadcastable(random, shape), 0.5, 2) },
      nodes: [node(operator, inputs, 'y')],
    }
  })
}

for (const operator of ['Add', 'Sub', 'Mul']) {
  checkOperator(`${operator} of two encrypted tensors`, (random) => {
    const [rows, inner, columns] = random.ints(3, 1, 4)
    const shape = [rows, columns]
    return {
      inputs: { x: [inner] },
      initializers: {
        u: randomTensor(random, [...broadcastable(random, shape), inner]),
        v: randomTensor(random, [...broadcastable(random, shape), inner]),
      },
      nodes: [
        node('MatMul', ['u', 'x'], 'left'),
        node('MatMul', ['v', 'x'], 'right'),
        node(operator, ['left', 'right'], 'y'),
      ],
    }
  })
}

checkOperator('Sum', (random) => {
  const shape = random.ints(3, 1, 3)
  const others = ['c', 'square', 'x'].slice(random.int(0, 3))
  return {
    inputs: { x: broadcastable(random, shape) },
    initializers: { c: randomTensor(random, broadcastable(random, shape)) },
    nodes: [node('Mul', ['x', 'x'], 'square'), node('Sum', random.shuffled(['x', ...others]), 'y')],
  }
})

checkOperator('Pow', (random) => {
  const opset = random.int(8, 21)
  const shape = random.pick([[], [1], [2, 1]])
  const exponents = new Array<number>(shape[0] ?? 1).fill(random.int(0, 9))
  const exponent = opset >= 12 && random.flag() ? ints(exponents, shape) : floats(shape, exponents)
  return {
    opset,
    inputs: { x: [1, 3] },
    initializers: { exponent },
    nodes: [node('Pow', ['x', 'exponent'], 'power'), node('Add', ['power', 'x'], 'y')],
  }
})

checkOperator('A random network with branches', (random) => {
  const names = ['x']
  const nodes: NodeSpec[] = []
  for (let i = 0; i < 10; i++) {
    const [a, b] = [random.pick(names.slice(-2)), random.pick(names)]
    const output = `value${i}`
    nodes.push(
      random.pick([
        node('Add', [a, b], output),
        node('Sub', [a, b], output),
        node('Mul', [a, b], output),
        node('Mul', [a, a], output),
        node('Neg', [a], output),
        node('Conv', [a, 'kernel', 'bias'], output, { pads: [1, 1, 1, 1] }),
        node('MatMul', [a, 'matrix'], output),
        node('Transpose', [a], output, { perm: [0, 1, 3, 2] }),
      ]),
    )
    names.push(output)
  }
  return {
    inputs: { x: ['batch', 2, 4, 4] },
    initializers: {
      kernel: randomTensor(random, [2, 2, 3, 3], -0.3, 0.3),
      bias: randomTensor(random, [2]),
      matrix: randomTensor(random, [4, 4], -0.5, 0.5),
    },
    nodes,
  }
})

checkOperator('Arithmetic on constants', (random) => ({
  opset: random.int(12, 21),
  inputs: { x: [4] },
  nodes: [
    node('Constant', [], 'reals', { value_floats: { floats: [...random.floats(4, -99, 99)] } }),
    node('Constant', [], 'divisor', { value_int: random.pick([-7, 2, 3]) }),
    node('Constant', [], 'length', { value_ints: [4] }),
    node('Constant', [], 'two', { value_float: { float: 2 } }),
    node('Cast', ['reals'], 'whole', { to: 7 }),
    node('Div', ['whole', 'divisor'], 'quotient'),
    node('Cast', ['quotient'], 'narrow', { to: random.pick([2, 3, 6, 9]) }),
    node('Cast', ['narrow'], 'factor', { to: 1 }),
    node('ConstantOfShape', ['length'], 'filled', { value: random.maybe(floats([1], [1.5])) }),
    node('Pow', ['filled', 'two'], 'shift'),
    node('Mul', ['x', 'factor'], 'scaled'),
    node('Add', ['scaled', 'shift'], 'y'),
  ],
}))

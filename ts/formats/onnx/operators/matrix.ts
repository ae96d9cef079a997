import { buildMatrix } from '../../../compiler/sparse-matrix.js'
import type { Shape } from '../../shape.js'
import { describeShape } from '../../wording.js'
import { invalid, unsupported } from '../failures.js'
import type { Operator, Step } from '../step.js'
import {
  broadcast,
  broadcastIndices,
  broadcastShapes,
  checkedSize,
  type Tensor,
  transpose,
} from '../tensor.js'

interface Product {
  readonly batch: Shape
  readonly rows: number
  readonly inner: number
  readonly columns: number
  /** That of the result. */
  readonly shape: Shape
}

/** The lengths in numpy.matmul of two tensors. */
export function productOf(left: Tensor, right: Tensor): Product {
  const inner = left.shape.at(-1)
  if (inner === undefined || inner !== (right.shape.at(-2) ?? right.shape[0])) {
    const shapes = `${describeShape(left.shape)} and ${describeShape(right.shape)}`
    throw invalid(`Matrices of shapes ${shapes} can't be multiplied.`)
  }
  // A vector counts as one row on the left and one column on the right, and adds no axis.
  const rowAxis = left.shape.slice(-2, -1)
  const columnAxis = right.shape.length > 1 ? right.shape.slice(-1) : []
  const batch = broadcastShapes(left.shape.slice(0, -2), right.shape.slice(0, -2))
  const shape = [...batch, ...rowAxis, ...columnAxis]
  return { batch, rows: rowAxis[0] ?? 1, inner, columns: columnAxis[0] ?? 1, shape }
}

/** numpy.matmul, where at least one side is a constant. */
export function multiply(step: Step, left: Tensor, right: Tensor): Tensor {
  const { batch, rows, inner, columns, shape } = productOf(left, right)
  const weightsOnRight = right.data.isConstant
  const [weights, operand] = weightsOnRight ? [right.data, left.data] : [left.data, right.data]
  if (!weights.isConstant) throw unsupported('One of its two matrices must be a constant.')
  const size = checkedSize(shape)
  const leftBatches = broadcastIndices(left.shape.slice(0, -2), batch)
  const rightBatches = broadcastIndices(right.shape.slice(0, -2), batch)
  const matrix = buildMatrix(size, operand.size, size * inner, (output, put) => {
    const item = Math.floor(output / (rows * columns))
    const leftStart = (leftBatches[item] * rows + (Math.floor(output / columns) % rows)) * inner
    const rightStart = rightBatches[item] * inner * columns + (output % columns)
    for (let k = 0; k < inner; k++) {
      if (weightsOnRight) put(leftStart + k, weights.bias[rightStart + k * columns])
      else put(rightStart + k * columns, weights.bias[leftStart + k])
    }
  })
  return { shape, data: step.transform(operand, matrix), integer: left.integer }
}

export const matMul: Operator = (step) => multiply(step, step.input(0), step.input(1))

/** Gemm's two matrices, transposed as it asks. */
export function factorsOf(step: Step): Tensor[] {
  return ['transA', 'transB'].map((attribute, index) => {
    const factor = step.input(index)
    if (factor.shape.length !== 2) {
      throw invalid(`Its input ${index + 1} has shape ${describeShape(factor.shape)}, not 2 axes.`)
    }
    return step.node.int(attribute) ? transpose(factor, [1, 0]) : factor
  })
}

export const gemm: Operator = (step) => {
  const { node } = step
  const [left, right] = factorsOf(step)
  const result = multiply(step, left, right)
  const scaled = result.data.scale(node.float('alpha') ?? 1)
  const addend = step.inputs[2]
  if (!addend) return { ...result, data: scaled }
  const bias = broadcast(addend, result.shape).scale(node.float('beta') ?? 1)
  return { ...result, data: scaled.add(bias) }
}

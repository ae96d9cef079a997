// Exact ways to move a neighbour's work into a linear layer. Whether one applies follows from
// shapes and public maps, never from a weight, since clients see which layers remain.
import type { Affine } from '../../../compiler/affine.js'
import type { SparseMatrix } from '../../../compiler/graph.js'
import type { LinearLayer } from '../../../compiler/layer-graph.js'
import { multiplyVector } from '../../../compiler/sparse-matrix.js'
import { type Axis, convolve, fanInOf } from '../../../runtime/convolution.js'
import { flatIndices } from '../tensor.js'
import { readsEachOnce } from './draft.js'

export type Linear = Omit<LinearLayer, 'source'>

const areaOf = ({ biases, shape }: Linear): number => biases.length / shape.outputChannels

/**
 * For each of a layer's channels, the factor of the one channel of the scaling that the matrix ties
 * it to, or nothing if one is tied to two. `tie` gives those two channels for an entry.
 */
function tiedFactors(
  channels: number,
  scaling: Linear,
  matrix: SparseMatrix,
  tie: (row: number, column: number) => [number, number],
): Float64Array | undefined {
  const owners = new Int32Array(channels).fill(-1)
  for (let row = 0; row < matrix.rows; row++) {
    for (let at = matrix.rowStart[row]; at < matrix.rowStart[row + 1]; at++) {
      const [channel, owner] = tie(row, matrix.column[at])
      if (owners[channel] >= 0 && owners[channel] !== owner) return undefined
      owners[channel] = owner
    }
  }
  return Float64Array.from(owners, (owner) => (owner < 0 ? 1 : scaling.weights[owner]))
}

/** A layer such that matrix * result = scaling(matrix * layer). The matrix has one entry a row. */
export function withScalingAfter(
  layer: Linear,
  matrix: SparseMatrix,
  scaling: Linear,
): Linear | undefined {
  if (!readsEachOnce(matrix) || matrix.value.includes(0)) return undefined
  const [area, block, fanIn] = [areaOf(layer), areaOf(scaling), fanInOf(layer.shape)]
  const factors = tiedFactors(layer.shape.outputChannels, scaling, matrix, (row, column) => [
    Math.floor(column / area),
    Math.floor(row / block),
  ])
  if (!factors) return undefined
  const weights = layer.weights.map((weight, at) => weight * factors[Math.floor(at / fanIn)])
  const biases = layer.biases.map((bias, at) => bias * factors[Math.floor(at / area)])
  matrix.column.forEach((place, row) => {
    biases[place] += scaling.biases[row] / matrix.value[row]
  })
  return { ...layer, weights, biases }
}

/** A layer such that result(matrix * x) = layer(matrix * scaling(x)). */
export function withScalingBefore(
  layer: Linear,
  matrix: SparseMatrix,
  scaling: Linear,
): Linear | undefined {
  const { inputChannels, outputChannels, groups, rows, columns } = layer.shape
  const [area, block] = [rows.inputs * columns.inputs, areaOf(scaling)]
  const factors = tiedFactors(inputChannels, scaling, matrix, (row, column) => [
    Math.floor(row / area),
    Math.floor(column / block),
  ])
  if (!factors) return undefined
  const [fanIn, taps] = [fanInOf(layer.shape), rows.kernel * columns.kernel]
  const weights = layer.weights.map((weight, at) => {
    const group = Math.floor(Math.floor(at / fanIn) / (outputChannels / groups))
    return weight * factors[group * (inputChannels / groups) + Math.floor((at % fanIn) / taps)]
  })
  // Padding isn't shifted, so the outputs at the edges get other biases than the rest.
  const shifts = convolve(layer.shape, layer.weights, multiplyVector(matrix, scaling.biases))
  return { ...layer, weights, biases: layer.biases.map((bias, at) => bias + shifts[at]) }
}

/** Turns the operand's margins of zeros into the layer's own padding. */
export function withOwnPadding(layer: Linear, operand: Affine): [Linear, Affine] {
  if (operand.isConstant) return [layer, operand]
  const { inputChannels, rows, columns } = layer.shape
  const [usedRows, usedColumns] = [new Uint8Array(rows.inputs), new Uint8Array(columns.inputs)]
  for (const { rowStart } of operand.terms.values()) {
    for (let at = 0; at < operand.size; at++) {
      if (rowStart[at] === rowStart[at + 1]) continue
      usedRows[Math.floor(at / columns.inputs) % rows.inputs] = 1
      usedColumns[at % columns.inputs] = 1
    }
  }
  const trim = (axis: Axis, used: Uint8Array): Axis => {
    const first = used.indexOf(1)
    return { ...axis, inputs: used.lastIndexOf(1) + 1 - first, before: axis.before + first }
  }
  const shape = { ...layer.shape, rows: trim(rows, usedRows), columns: trim(columns, usedColumns) }
  const starts = [0, usedRows.indexOf(1), usedColumns.indexOf(1)]
  const strides = [rows.inputs * columns.inputs, columns.inputs, 1]
  const picks = flatIndices(
    [inputChannels, shape.rows.inputs, shape.columns.inputs],
    (axis, position) => (starts[axis] + position) * strides[axis],
  )
  return [{ ...layer, shape }, operand.select(picks)]
}

import { describe, expect, it } from 'vitest'
import { Affine } from '../../ts/compiler/affine.js'
import { evaluateFloat } from '../../ts/compiler/evaluate.js'
import type { Graph, SparseMatrix } from '../../ts/compiler/graph.js'
import { GraphBuilder } from '../../ts/compiler/graph-builder.js'
import { buildMatrix, multiplyMatrices } from '../../ts/compiler/sparse-matrix.js'
import { failure } from '../support/errors.js'

function dense(...rows: number[][]): SparseMatrix {
  return buildMatrix(rows.length, rows[0].length, rows.flat().length, (row, put) => {
    for (const [column, value] of rows[row].entries()) put(column, value)
  })
}

const constant = (...values: number[]): Affine => Affine.constant(Float64Array.from(values))
const kinds = (graph: Graph): string[] => graph.nodes.map((node) => node.kind)
const run = (graph: Graph, ...input: number[]): number[] => [...evaluateFloat(graph, input)]

function depthOf({ nodes }: Graph): number {
  const depths: number[] = []
  for (const node of nodes) {
    if (node.kind === 'product') depths.push(1 + Math.max(depths[node.left], depths[node.right]))
    else if (node.kind === 'input') depths.push(0)
    else depths.push(Math.max(...node.terms.map((term) => depths[term.source])))
  }
  return depths[depths.length - 1]
}

describe('GraphBuilder', () => {
  it('fuses linear steps, products with constants among them', () => {
    const builder = new GraphBuilder(2)
    const hidden = builder.input.transform(dense([1, 2], [3, 4])).add(constant(1, -1))
    const scaled = builder.multiply(constant(2, 3), hidden, 'scale').subtract(builder.input)
    const graph = builder.finish(scaled.transform(dense([1, 10])))
    expect(kinds(graph)).toEqual(['input', 'linear'])
    // hidden = (20, 42), scaled = (35, 119)
    expect(run(graph, 5, 7)).toEqual([1225])
  })

  it('squares the input and products with no linear node between', () => {
    const builder = new GraphBuilder(1)
    const square = builder.multiply(builder.input, builder.input, 'square')
    const graph = builder.finish(builder.multiply(square, builder.input, 'cube'))
    expect(kinds(graph)).toEqual(['input', 'product', 'product', 'linear'])
    expect(run(graph, -3)).toEqual([-27])
  })

  it('makes one node for an operand or a product that is used twice', () => {
    const builder = new GraphBuilder(1)
    const shifted = builder.input.add(constant(1))
    const first = builder.multiply(shifted, builder.input, 'first')
    const second = builder.multiply(builder.input, shifted, 'second')
    const square = builder.multiply(shifted, shifted, 'square')
    const graph = builder.finish(first.add(second).add(square))
    expect(kinds(graph)).toEqual(['input', 'linear', 'product', 'product', 'linear'])
    expect(graph.nodes[3]).toMatchObject({ left: 1, right: 1 })
    expect(run(graph, 3)).toEqual([40])
  })

  it('drops nodes that the output does not need', () => {
    const builder = new GraphBuilder(1)
    const unused = builder.power(builder.input.scale(2), 4, 'unused')
    const square = builder.power(builder.input.scale(3), 2, 'square')
    const joined = Affine.concatenate([unused, square, builder.input, constant(7)])
    const graph = builder.finish(joined.select(Int32Array.of(3, 1, -1, 2), 5))
    expect(kinds(graph)).toEqual(['input', 'linear', 'product', 'linear'])
    expect(run(graph, 2)).toEqual([7, 36, 5, 2])
  })

  it.each([1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 23, 31, 33])('raises to %i at least depth', (power) => {
    const builder = new GraphBuilder(1)
    const graph = builder.finish(builder.power(builder.input, power, 'power'))
    expect(depthOf(graph)).toBe(Math.ceil(Math.log2(power)))
    expect(run(graph, -2)).toEqual([(-2) ** power])
  })

  it('gives the same pattern whatever the weights are', () => {
    const patternFor = (weight: number): string => {
      const builder = new GraphBuilder(2)
      const scaled = builder.input.scale(weight)
      const mixed = scaled.transform(dense([weight, 1], [1, weight])).subtract(builder.input)
      const { nodes } = builder.finish(builder.multiply(scaled, mixed, 'product'))
      return JSON.stringify(nodes, (key, item) => (key === 'value' ? undefined : item))
    }
    expect(patternFor(0)).toBe(patternFor(0.3))
    expect(patternFor(1)).toBe(patternFor(0.3))
  })

  it('refuses operands that do not fit', () => {
    const builder = new GraphBuilder(2)
    const { input } = builder
    for (const misuse of [
      () => input.add(constant(1)),
      () => input.transform(dense([1, 2, 3])),
      () => input.select(Int32Array.of(2)),
      () => builder.multiply(input, input.select(Int32Array.of(0)), 'product'),
      () => builder.power(input, 1.5, 'power'),
    ]) {
      expect(misuse).toThrow(failure('INVALID_ARGUMENT', /vector|exponent/))
    }
  })

  it('refuses a fused matrix with too many entries or too much work', () => {
    const ones = (rows: number, columns: number): SparseMatrix =>
      dense(...new Array(rows).fill(new Array(columns).fill(1)))
    expect(() => multiplyMatrices(ones(5000, 1), ones(1, 5000))).toThrow(
      failure('MODEL_TOO_LARGE', /25000000 entries/),
    )
    const square = ones(1100, 1100)
    expect(() => multiplyMatrices(square, square)).toThrow(failure('MODEL_TOO_LARGE', /Fusing/))
  })
})

import { evaluateNodes } from '../../ts/compiler/evaluate.js'
import type { Graph, GraphNode, LinearNode, SparseMatrix } from '../../ts/compiler/graph.js'
import type { Range } from '../../ts/compiler/quantize/types.js'
import { between, type Random } from '../../ts/compiler/random.js'

/** A null leaves the entry out; a zero keeps it. */
export type Rows = readonly (readonly (number | null)[])[]

export function matrixOf(rows: Rows): SparseMatrix {
  const rowStart = [0]
  const column: number[] = []
  const value: number[] = []
  for (const row of rows) {
    row.forEach((weight, index) => {
      if (weight === null) return
      column.push(index)
      value.push(weight)
    })
    rowStart.push(value.length)
  }
  return {
    rows: rows.length,
    columns: rows[0].length,
    rowStart: Int32Array.from(rowStart),
    column: Int32Array.from(column),
    value: Float64Array.from(value),
  }
}

export function input(size: number): GraphNode {
  return { kind: 'input', name: 'input', size }
}

/** `terms` maps each source's index to its matrix. */
export function linear(
  terms: Readonly<Record<number, Rows>>,
  bias?: readonly number[],
): LinearNode {
  const size = Object.values(terms)[0].length
  return {
    kind: 'linear',
    name: 'linear',
    size,
    terms: Object.entries(terms).map(([source, rows]) => ({
      source: Number(source),
      matrix: matrixOf(rows),
    })),
    bias: bias ? Float64Array.from(bias) : new Float64Array(size),
  }
}

export function product(left: number, right: number, size: number): GraphNode {
  return { kind: 'product', name: 'product', size, left, right }
}

export function randomInteger(random: Random, least: number, most: number): number {
  return Math.floor(between(random, least, most + 1))
}

export function pick<T>(random: Random, choices: readonly T[]): T {
  return choices[randomInteger(random, 0, choices.length - 1)]
}

/**
 * Up to two products deep, with squares, products of different nodes and of the input itself,
 * residual terms, missing entries, zero weights and zero rows.
 */
export function randomGraph(random: Random, weight: () => number): Graph {
  const nodes = [input(randomInteger(random, 1, 6))]
  const sources = [0]
  const addLinear = (size: number): number => {
    const terms: Record<number, Rows> = {}
    for (const source of sources) {
      if (source !== sources.at(-1) && random() < 0.6) continue
      terms[source] = Array.from({ length: size }, (_, row) => {
        const isZero = row > 0 && random() < 0.1
        return Array.from({ length: nodes[source].size }, (_, column) => {
          // The first entries always count, so that the outputs depend on the input.
          if (row + column > 0 && random() < 0.15) return pick(random, [null, 0])
          return isZero ? 0 : weight()
        })
      })
    }
    const bias = Array.from({ length: size }, () => (random() < 0.3 ? 0 : weight()))
    return nodes.push(linear(terms, bias)) - 1
  }
  for (let depth = randomInteger(random, 0, 2); depth > 0; depth--) {
    const left =
      random() < 0.25 ? sources[sources.length - 1] : addLinear(randomInteger(random, 1, 6))
    const { size } = nodes[left]
    const right = random() < 0.6 ? left : addLinear(size)
    sources.push(nodes.push(product(left, right, size)) - 1)
  }
  addLinear(randomInteger(random, 1, 4))
  return { nodes }
}

export function randomPoint(random: Random, graph: Graph, [low, high]: Range): number[] {
  return Array.from({ length: graph.nodes[0].size }, () => between(random, low, high))
}

export function corners(graph: Graph, range: Range): number[][] {
  const { size } = graph.nodes[0]
  return Array.from({ length: 2 ** size }, (_, bits) =>
    Array.from({ length: size }, (_, i) => range[(bits >> i) & 1]),
  )
}

/** Climbs to an input at which the element, times `sign`, is locally largest. */
export function climb(
  random: Random,
  graph: Graph,
  [low, high]: Range,
  goal: { readonly node: number; readonly element: number; readonly sign: number },
): number[] {
  const height = (point: number[]): number =>
    goal.sign * evaluateNodes(graph, point)[goal.node][goal.element]
  let best = randomPoint(random, graph, [low, high])
  let bestHeight = height(best)
  for (let step = 0; step < 100; step++) {
    const next = [...best]
    const i = step % next.length
    const move = (high - low) * between(random, -2, 2) * 0.96 ** step
    next[i] = Math.min(Math.max(next[i] + move, low), high)
    const nextHeight = height(next)
    if (nextHeight > bestHeight) [best, bestHeight] = [next, nextHeight]
  }
  return best
}

/** Every node of an integer graph, in plain BigInt arithmetic. */
export function evaluateWithBigInts(graph: Graph, point: ArrayLike<number>): bigint[][] {
  const values: bigint[][] = []
  for (const node of graph.nodes) {
    if (node.kind === 'input') {
      values.push(Array.from(point, BigInt))
    } else if (node.kind === 'product') {
      values.push(values[node.left].map((value, i) => value * values[node.right][i]))
    } else {
      const sums = Array.from(node.bias, BigInt)
      for (const { source, matrix } of node.terms) {
        for (let row = 0; row < node.size; row++) {
          for (let entry = matrix.rowStart[row]; entry < matrix.rowStart[row + 1]; entry++) {
            sums[row] += BigInt(matrix.value[entry]) * values[source][matrix.column[entry]]
          }
        }
      }
      values.push(sums)
    }
  }
  return values
}

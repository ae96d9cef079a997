import type { Graph, GraphNode, SparseMatrix } from '../../../ts/compiler/graph.js'
import {
  choosePacking,
  fillPacking,
  type PackingOptions,
} from '../../../ts/compiler/layout/index.js'
import type { PackedProgram } from '../../../ts/compiler/slot-program.js'

/** The columns of each row, rising. */
export type Rows = readonly (readonly number[])[]

/** Whole numbers in [0, bound) from a seed. */
export function seededRandom(seed: number): (bound: number) => number {
  let state = seed
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * bound)
  }
}

export function range(length: number): number[] {
  return Array.from({ length }, (_, index) => index)
}

export function randomValues(length: number, seed: number): number[] {
  const random = seededRandom(seed)
  return range(length).map(() => random(2001) - 1000)
}

export function dense(rows: number, columns: number): Rows {
  return new Array(rows).fill(range(columns))
}

export function identity(size: number): Rows {
  return range(size).map((row) => [row])
}

export interface Convolution {
  readonly side: number
  readonly from: number
  readonly to: number
  readonly kernel: number
  readonly stride?: number
  readonly padding?: number
}

/** A convolution of a square image, with channels first on both sides. */
export function convolution({
  side,
  from,
  to,
  kernel,
  stride = 1,
  padding = 0,
}: Convolution): Rows {
  const places = range(Math.floor((side + 2 * padding - kernel) / stride) + 1)
  const taps = (place: number) =>
    range(kernel)
      .map((tap) => place * stride - padding + tap)
      .filter((at) => at >= 0 && at < side)
  const windows = places.flatMap((y) =>
    places.map((x) =>
      range(from).flatMap((channel) =>
        taps(y).flatMap((line) => taps(x).map((at) => (channel * side + line) * side + at)),
      ),
    ),
  )
  return range(to).flatMap(() => windows)
}

/** Builds a graph node by node; `weight` supplies the weights and biases. */
export class GraphBuilder implements Graph {
  readonly nodes: GraphNode[]
  private readonly weight: () => number

  constructor(inputSize: number, weight?: () => number) {
    const random = seededRandom(1)
    this.nodes = [{ kind: 'input', name: 'input', size: inputSize }]
    this.weight = weight ?? (() => random(255) - 127)
  }

  linear(size: number, terms: readonly (readonly [source: number, rows: Rows])[]): number {
    const node: GraphNode = {
      kind: 'linear',
      name: `linear ${this.nodes.length}`,
      size,
      terms: terms.map(([source, rows]) => ({ source, matrix: this.matrix(source, rows) })),
      bias: new Float64Array(size).map(this.weight),
    }
    return this.nodes.push(node) - 1
  }

  product(left: number, right: number): number {
    const name = `product ${this.nodes.length}`
    return this.nodes.push({ kind: 'product', name, size: this.nodes[left].size, left, right }) - 1
  }

  private matrix(source: number, rows: Rows): SparseMatrix {
    const rowStart = new Int32Array(rows.length + 1)
    for (const [row, { length }] of rows.entries()) rowStart[row + 1] = rowStart[row] + length
    const column = new Int32Array(rowStart[rows.length])
    for (const [row, columns] of rows.entries()) column.set(columns, rowStart[row])
    const value = new Float64Array(column.length).map(this.weight)
    return { rows: rows.length, columns: this.nodes[source].size, rowStart, column, value }
  }
}

/** Linear layers with a square between each two. */
export function chain(inputSize: number, layers: readonly Rows[], weight?: () => number): Graph {
  const graph = new GraphBuilder(inputSize, weight)
  let last = 0
  for (const rows of layers) {
    last = graph.linear(rows.length, [[last === 0 ? 0 : graph.product(last, last), rows]])
  }
  return graph
}

const lolaFront = convolution({ side: 28, from: 1, to: 5, kernel: 5, stride: 2, padding: 1 })

export const NETWORKS = {
  lola: () => chain(784, [lolaFront, dense(100, 845), dense(10, 100)]),
  'lola-small': () => chain(784, [lolaFront, dense(10, 845)]),
  'heman-mnist-demo': () =>
    chain(784, [
      convolution({ side: 28, from: 1, to: 4, kernel: 7, stride: 3 }),
      dense(30, 256),
      dense(10, 30),
    ]),
  'heman-cryptonets-square': () =>
    chain(1024, [
      convolution({ side: 32, from: 1, to: 4, kernel: 5, stride: 3 }),
      dense(128, 400),
      dense(10, 128),
    ]),
}

export function packGraph(graph: Graph, slots: number, options?: PackingOptions): PackedProgram {
  return fillPacking(graph, choosePacking(graph, slots, options))
}

export function countsOf(program: PackedProgram) {
  const rotations = program.steps.flatMap((step) => (step.op === 'rotate' ? [step.rotation] : []))
  return {
    inputs: program.inputMap.length,
    outputs: program.outputs.length,
    keys: new Set(rotations).size,
    rotations: rotations.length,
    vectors: program.vectors.length,
    products: program.steps.filter((step) => step.op === 'multiply').length,
  }
}

import type { Graph } from '../graph.js'
import { multiplyElements, sum } from '../vectors.js'
import type { ErrorModel, LayerModel } from './error-model.js'
import { joinSources } from './rows.js'

/** Balancing stops once no scale's logarithm moves by more than this. */
const SETTLED = 0.002
const MOST_SWEEPS = 300

/**
 * Shares the bits among the input and the rows. The output's scale is fixed, so a finer row
 * leaves coarser weights to the rows that read it. The total error is convex in the logarithms of
 * the scales, and least where each element's own error equals its burden on later rows.
 */
export class Allocation {
  /** For each node and element. Zero marks an element that is dropped because it doesn't matter. */
  readonly scales: Float64Array[]
  /** Half the derivative of the later rows' error by the logarithm of each scale. */
  readonly burdens: Float64Array[]
  /** The highest power with which each node's scales enter a later linear node. */
  readonly powers: number[]
  /** The most factors of any product that each node is one of. */
  readonly #factors: number[]
  readonly #graph: Graph
  readonly #model: ErrorModel

  constructor(graph: Graph, model: ErrorModel, outputScale: number) {
    this.#graph = graph
    this.#model = model
    this.scales = graph.nodes.map((node) => new Float64Array(node.size).fill(1))
    this.scales[graph.nodes.length - 1].fill(outputScale)
    this.burdens = graph.nodes.map((node) => new Float64Array(node.size))
    const all = countFactors(graph, () => true)
    const own = graph.nodes.map((_, index) => countFactors(graph, (other) => other === index))
    this.powers = own.map((powers) => Math.max(...powers))
    this.#factors = own.map((powers) => Math.max(0, ...all.filter((_, at) => powers[at] > 0)))
  }

  /** Optimizes the scales from node `first` on; the earlier ones are settled. */
  balance(first: number): void {
    const { nodes } = this.#graph
    for (let sweep = 0, moved = Infinity; sweep < MOST_SWEEPS && moved > SETTLED; sweep++) {
      this.#updateBurdens()
      moved = 0
      for (let index = first; index < nodes.length - 1; index++) {
        const node = nodes[index]
        if (node.kind === 'product') {
          this.scales[index] = multiplyElements(this.scales[node.left], this.scales[node.right])
        } else {
          moved = Math.max(moved, this.#step(index))
        }
      }
    }
    this.#updateBurdens()
  }

  /**
   * Moves the node's scales towards equal error and burden, and returns the largest move. The error
   * falls as t^-2 and the burden grows at most as t^(2 * factors), even if all factors move at once.
   */
  #step(index: number): number {
    const node = this.#graph.nodes[index]
    const layer = this.#model.layers.get(index)
    const scales = this.scales[index]
    const burdens = this.burdens[index]
    let moved = 0
    const next = (scale: number, error: number, burden: number): number => {
      if (!(scale > 0 && error > 0 && burden > 0)) return 0
      const move =
        (Math.log(error / scale ** 2) - Math.log(burden)) / (2 + 2 * this.#factors[index])
      moved = Math.max(moved, Math.abs(move))
      return scale * Math.exp(move)
    }
    if (node.kind !== 'linear' || !layer) {
      scales.fill(next(scales[0], this.#model.input, sum(burdens)) || 1)
      return moved
    }
    const sourceScales = joinSources(node, (source) => this.scales[source])
    layer.groups.forEach(({ rows, columns }, group) => {
      const variances = layer.variances[group]
      let variance = 1
      for (let j = 0; j < columns.length; j++) {
        variance += variances[j] * sourceScales[columns[j]] ** 2
      }
      for (const row of rows) {
        scales[row] = next(scales[row], (layer.sensitivity[row] * variance) / 12, burdens[row])
      }
    })
    return moved
  }

  #updateBurdens(): void {
    const { nodes } = this.#graph
    for (const burden of this.burdens) burden.fill(0)
    for (let index = nodes.length - 1; index > 0; index--) {
      const node = nodes[index]
      const layer = this.#model.layers.get(index)
      if (node.kind === 'product') {
        this.#addBurden(node.left, this.burdens[index], 0)
        this.#addBurden(node.right, this.burdens[index], 0)
      } else if (node.kind === 'linear' && layer) {
        const burden = this.#burdenOfLayer(
          layer,
          this.scales[index],
          joinSources(node, (source) => this.scales[source]),
        )
        let first = 0
        for (const { source, matrix } of node.terms) {
          this.#addBurden(source, burden, first)
          first += matrix.columns
        }
      }
    }
  }

  #burdenOfLayer(
    layer: LayerModel,
    scales: Float64Array,
    sourceScales: Float64Array,
  ): Float64Array {
    const burden = new Float64Array(sourceScales.length)
    layer.groups.forEach(({ rows, columns }, group) => {
      let price = 0
      for (const row of rows) {
        if (scales[row] > 0) price += layer.sensitivity[row] / (12 * scales[row] ** 2)
      }
      const variances = layer.variances[group]
      for (let j = 0; j < columns.length; j++) {
        burden[columns[j]] += price * variances[j] * sourceScales[columns[j]] ** 2
      }
    })
    return burden
  }

  #addBurden(index: number, from: Float64Array, first: number): void {
    const burden = this.burdens[index]
    for (let i = 0; i < burden.length; i++) burden[i] += from[first + i]
  }
}

/** How often each node has, among its factors, one of the input and linear nodes that `counts`. */
function countFactors({ nodes }: Graph, counts: (index: number) => boolean): number[] {
  const factors: number[] = []
  nodes.forEach((node, index) => {
    factors.push(
      node.kind === 'product' ? factors[node.left] + factors[node.right] : Number(counts(index)),
    )
  })
  return factors
}

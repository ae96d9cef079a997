import { multiplyElements } from '../evaluate.js'
import type { Graph } from '../graph.js'
import { joinSources, type RowGroup } from './rows.js'

/**
 * What rounding costs, in squared relative error of the outputs. An element with scale t holds
 * the integer t * value. Rounding a row with scale t that reads elements with scales s costs
 * sensitivity * (1 + the sum of variance * s^2) / (12 t^2); the 1 is for the bias.
 */
export interface ErrorModel {
  /** Rounding the input at scale s costs this / s^2. */
  readonly input: number
  /** For each linear node, by its index. */
  readonly layers: ReadonlyMap<number, LayerModel>
}

export interface LayerModel {
  readonly sensitivity: Float64Array
  readonly groups: readonly RowGroup[]
  /** For each group and column, the variance that carries a weight's rounding error. */
  readonly variances: readonly Float64Array[]
}

/** Each sweep shrinks the distance from the optimum by a constant factor. */
const SWEEPS = 40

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
  readonly #graph: Graph
  readonly #model: ErrorModel

  constructor(graph: Graph, model: ErrorModel, outputScale: number) {
    this.#graph = graph
    this.#model = model
    this.scales = graph.nodes.map((node) => new Float64Array(node.size).fill(1))
    this.scales[graph.nodes.length - 1].fill(outputScale)
    this.burdens = graph.nodes.map((node) => new Float64Array(node.size))
    this.powers = graph.nodes.map((_, index) => highestPower(graph, index))
  }

  /** Optimizes the scales from node `first` on; the earlier ones are settled. */
  balance(first: number): void {
    const { nodes } = this.#graph
    for (let sweep = 0; sweep < SWEEPS; sweep++) {
      this.#updateBurdens()
      for (let index = first; index < nodes.length - 1; index++) {
        const node = nodes[index]
        if (node.kind === 'product') {
          this.scales[index] = multiplyElements(this.scales[node.left], this.scales[node.right])
        } else {
          this.#step(index)
        }
      }
    }
    this.#updateBurdens()
  }

  /** Moves each scale t to where own / t^2 meets burden * t^(2 * power). */
  #step(index: number): void {
    const scales = this.scales[index]
    const exponent = 1 / (2 + 2 * this.powers[index])
    const step = (scale: number, error: number, burden: number): number =>
      burden > 0 ? (scale * (error / scale ** 2) ** exponent) / burden ** exponent : 0
    const node = this.#graph.nodes[index]
    const layer = this.#model.layers.get(index)
    if (node.kind !== 'linear' || !layer) {
      const burden = this.burdens[index].reduce((sum, part) => sum + part, 0)
      scales.fill(step(scales[0], this.#model.input, burden) || 1)
      return
    }
    const sourceScales = joinSources(node, (source) => this.scales[source])
    layer.groups.forEach(({ rows, columns }, group) => {
      const variances = layer.variances[group]
      let variance = 1
      for (let j = 0; j < columns.length; j++)
        variance += variances[j] * sourceScales[columns[j]] ** 2
      for (const row of rows) {
        const error = (layer.sensitivity[row] * variance) / 12
        scales[row] = step(scales[row], error, this.burdens[index][row])
      }
    })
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

function highestPower({ nodes }: Graph, index: number): number {
  const powers: number[] = []
  nodes.forEach((node, at) => {
    powers.push(node.kind === 'product' && at > index ? powers[node.left] + powers[node.right] : 0)
    if (at === index) powers[at] = 1
  })
  return Math.max(...powers)
}

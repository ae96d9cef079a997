// How large each tensor of the float network gets. Only the server knows these numbers.
import { evaluateLayers } from '../../../../compiler/evaluate-layers.js'
import type { Layer, LayerGraph } from '../../../../compiler/layer-graph.js'
import { multiplyVector } from '../../../../compiler/sparse-matrix.js'
import { convolve } from '../../../../runtime/convolution.js'
import type { Range } from '../../types.js'

/** Rounded weights may take a value a little past the float network's bound. */
const PROOF_MARGIN = 1.125

/** Room below and above zero, both as magnitudes. */
export interface Extent {
  readonly below: number
  readonly above: number
}

export class Calibration {
  readonly #proved: readonly Extent[]
  readonly #seen: Extent[]

  constructor(graph: LayerGraph, range: Range) {
    this.#proved = provedExtents(graph, range)
    this.#seen = this.#proved.map(() => ({ below: 0, above: 0 }))
  }

  /** `tensors` are all those of one input. */
  note(tensors: readonly Float64Array[], headroom: number): void {
    for (const [at, values] of tensors.entries()) {
      const [{ below, above }, seen] = [extentOf(values, values), this.#seen[at]]
      this.#seen[at] = {
        below: Math.max(seen.below, headroom * below),
        above: Math.max(seen.above, headroom * above),
      }
    }
  }

  /** The magnitude to make room for. ReLU takes any negative value. */
  roomFor(tensor: number, rectifies: boolean): number {
    const magnitude = ({ below, above }: Extent): number =>
      rectifies ? above : Math.max(below, above)
    const [seen, proved] = [
      magnitude(this.#seen[tensor]),
      PROOF_MARGIN * magnitude(this.#proved[tensor]),
    ]
    // After many squares the bound isn't a number.
    return Number.isNaN(proved) ? seen : Math.min(proved, seen)
  }
}

interface Box {
  readonly low: Float64Array
  readonly high: Float64Array
}

function extentOf(low: Float64Array, high: Float64Array): Extent {
  let [below, above] = [0, 0]
  for (let at = 0; at < low.length; at++) {
    below = Math.max(below, -low[at])
    above = Math.max(above, high[at])
  }
  return { below, above }
}

/** By interval arithmetic, which is tight for the first layer and soon far too wide. */
function provedExtents({ inputSize, layers }: LayerGraph, range: Range): Extent[] {
  const [low, high] = range.map((end) => new Float64Array(inputSize).fill(end))
  const boxes: Box[] = [{ low, high }]
  for (const layer of layers) boxes.push(boxAfter(layer, boxes))
  return boxes.map((box) => extentOf(box.low, box.high))
}

function boxAfter(layer: Layer, boxes: readonly Box[]): Box {
  if (layer.kind === 'mix') {
    const { matrix } = layer
    const times = (value: Float64Array, x: Float64Array): Float64Array =>
      multiplyVector({ ...matrix, value }, x)
    const joined = (end: keyof Box): Float64Array =>
      Float64Array.from(layer.sources.flatMap((source) => [...boxes[source][end]]))
    return affineBox({ low: joined('low'), high: joined('high') }, matrix.value, times)
  }
  const { low, high } = boxes[layer.source]
  switch (layer.kind) {
    case 'linear':
      return affineBox(
        { low, high },
        layer.weights,
        (weights, x) => convolve(layer.shape, weights, x),
        layer.biases,
      )
    case 'clip':
    case 'maximum': {
      // Their results rise with every input, so the box's corners give its ends.
      const alone = { inputSize: low.length, layers: [{ ...layer, source: 0 }] }
      return { low: evaluateLayers(alone, low)[1], high: evaluateLayers(alone, high)[1] }
    }
    case 'square':
      return {
        low: low.map((least, at) => Math.max(least, -high[at], 0) ** 2),
        high: high.map((most, at) => Math.max(most, -low[at]) ** 2),
      }
  }
}

function affineBox(
  { low, high }: Box,
  weights: Float64Array,
  times: (weights: Float64Array, x: Float64Array) => Float64Array,
  biases?: Float64Array,
): Box {
  const centres = times(
    weights,
    low.map((least, at) => (least + high[at]) / 2),
  ).map((sum, at) => sum + (biases?.[at] ?? 0))
  const radii = times(
    weights.map(Math.abs),
    low.map((least, at) => (high[at] - least) / 2),
  )
  return {
    low: centres.map((centre, at) => centre - radii[at]),
    high: centres.map((centre, at) => centre + radii[at]),
  }
}

// The public network. It follows from shapes, the range and the widths, and never reads a weight.
import type { SparseMatrix } from '../../../../compiler/graph.js'
import type { ClipLayer, Layer, LayerGraph, TensorId } from '../../../../compiler/layer-graph.js'
import type { Range } from '../../types.js'
import { MOST_BITS, type Network, tooLarge } from '../network.js'
import { scheduleOf } from '../schedule.js'
import { wholeMixture } from './mixture.js'
import { mergeable, ScaleClass } from './scale-class.js'
import { type Duty, isFree, StepList, type Tensor } from './step-list.js'
import { inputCoding, OUTPUT_BITS, shiftFor, type Widths } from './widths.js'

export interface Layout {
  readonly network: Network
  readonly inputScale: number
  readonly duties: readonly Duty[]
  /** Its class is free, so its scale can be a power of two. */
  readonly output: Tensor
}

export function layOut({ inputSize, layers }: LayerGraph, range: Range, widths: Widths): Layout {
  const { scale, top } = inputCoding(range, widths)
  const input = { size: inputSize, bits: widths.activationBits }
  const tensors: Tensor[] = [
    { ...input, id: 0, real: 0, scaleClass: new ScaleClass('input'), unit: scale, top },
  ]
  const list = new StepList(widths)
  for (const layer of layers) {
    const real = tensors.length
    const sources = layer.kind === 'mix' ? layer.sources : [layer.source]
    list.name = layer.name
    tensors.push({
      ...addLayer(
        list,
        layer,
        sources.map((source) => list.narrowest(tensors[source])),
        real,
      ),
      real,
    })
  }
  const output = roundOutput(list, freed(list, tensors[layers.length]))
  const network = { input, steps: list.steps }
  // It refuses what a client would.
  scheduleOf(network)
  return { network, inputScale: scale, duties: list.duties, output }
}

function addLayer(list: StepList, layer: Layer, sources: Tensor[], real: TensorId): Tensor {
  const [source] = sources
  switch (layer.kind) {
    case 'linear':
      return list.linear(source, layer.shape, layer)
    case 'mix':
      return addMix(list, layer.matrix, inOneClass(list, sources))
    case 'clip':
      return addClip(list, layer, source, real)
    case 'maximum': {
      const { windows, length } = layer
      return list.add({ kind: 'maximum', windows, length }, [list.narrowed(source)])
    }
    case 'square': {
      // Squaring twice at one scale would leave nothing but headroom.
      const x = list.narrowed(source.scaleClass.origin === 'square' ? list.rescale(source) : source)
      const top = isFree(x) ? 2 ** (x.bits - 1) : x.top
      const scaleClass = new ScaleClass('square', x.scaleClass)
      return list.add({ kind: 'square' }, [x], { scaleClass, unit: x.unit ** 2, top: top ** 2 })
    }
  }
}

const freed = (list: StepList, x: Tensor): Tensor => (isFree(x) ? x : list.rescale(x))

function inOneClass(list: StepList, sources: Tensor[]): Tensor[] {
  const roots = sources.map(({ scaleClass }) => scaleClass.root)
  if (new Set(roots).size === 1) return sources
  const kept = mergeable(roots)
  const parts = sources.map((source, at) => (kept.has(roots[at]) ? source : list.rescale(source)))
  for (const { scaleClass } of parts) parts[0].scaleClass.merge(scaleClass)
  return parts
}

function addMix(list: StepList, matrix: SparseMatrix, sources: readonly Tensor[]): Tensor {
  const attempt = (parts: readonly Tensor[]): Tensor | undefined => {
    const whole = wholeMixture(matrix, parts)
    if (!whole) return undefined
    const { mixture, unit, top } = whole
    if (list.formatAfter({ kind: 'mix', mixture }, parts).bits > MOST_BITS) return undefined
    return list.add({ kind: 'mix', mixture }, parts, { unit, top: isFree(parts[0]) ? unit : top })
  }
  const result = attempt(sources) ?? attempt(sources.map((source) => list.narrowed(source)))
  if (result) return result
  throw tooLarge(`${list.name} needs more than ${MOST_BITS} bits`)
}

/** Which bounds there are, and whether the lower one is zero, belong to the architecture. */
function addClip(
  list: StepList,
  { least, most }: ClipLayer,
  source: Tensor,
  real: TensorId,
): Tensor {
  const [hasLeast, hasMost] = [least !== 0 && least > -Infinity, most < Infinity]
  // A bound may lie past all values of the source, and only a free scale can make room for it.
  let x = hasLeast || hasMost ? freed(list, source) : source
  x = least === 0 ? list.narrow(x, true) : list.narrowed(x)
  if (hasLeast) x = list.limit(x, 'greater', least, real)
  return hasMost ? list.limit(x, 'lesser', most, real) : x
}

/** It drops only low bits, so the output itself never overflows. */
function roundOutput(list: StepList, x: Tensor): Tensor {
  const shift = Math.min(shiftFor(x.top, OUTPUT_BITS), x.bits - 1)
  if (shift === 0) return x
  const step = { kind: 'narrow', shift, bits: x.bits - shift + 1, rectifies: false } as const
  return list.add(step, [x], { unit: x.unit / 2 ** shift })
}

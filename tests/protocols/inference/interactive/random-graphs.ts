import type { Layer } from '../../../../ts/compiler/layer-graph.js'
import { buildMatrix } from '../../../../ts/compiler/sparse-matrix.js'
import { fanInOf, outputSizeOf, pointwiseAxis } from '../../../../ts/runtime/convolution.js'
import { Random } from '../../../support/random.js'

const SIDE = 4
const AREA = SIDE * SIDE

/** Layers on 4 x 4 images. `seed` picks the architecture, and `weightSeed` the model's own numbers. */
export function randomGraph(seed: number, weightSeed = seed) {
  const [random, secret] = [new Random(seed), new Random(1000 + weightSeed)]
  const [layers, sizes] = [[] as Layer[], [2 * AREA]]
  const add = (layer, size: number) => {
    sizes.push(size)
    return layers.push({ name: `${layer.kind} ${layers.length}`, ...layer })
  }
  const linear = (source: number, shape) => {
    const size = 4 ** (2 * secret.next() - 1)
    const most = (2 * size) / Math.sqrt(fanInOf(shape))
    const weights = Float64Array.from(
      secret.floats(shape.outputChannels * fanInOf(shape), -most, most),
    )
    const biases = Float64Array.from(secret.floats(outputSizeOf(shape), -size / 4, size / 4))
    return add({ kind: 'linear', source, shape, weights, biases }, biases.length)
  }
  const convolution = (source: number, outputChannels = random.int(1, 3)) => {
    const axis = { ...pointwiseAxis(SIDE), ...random.pick([{}, { kernel: 3, before: 1 }]) }
    return linear(source, {
      inputChannels: sizes[source] / AREA,
      outputChannels,
      groups: 1,
      rows: axis,
      columns: axis,
    })
  }
  const mix = (sources: number[], rows: number, writeRow) => {
    const columns = sources.reduce((sum, source) => sum + sizes[source], 0)
    return add(
      { kind: 'mix', sources, matrix: buildMatrix(rows, columns, rows * AREA, writeRow) },
      rows,
    )
  }
  const sum = (x: number, y: number, sign = random.pick([1, 1, -1])) =>
    mix([x, y], sizes[x], (row, put) => {
      put(row, 1)
      put(sizes[x] + row, sign)
    })
  const clip = (source: number, least = 0, most = Infinity) =>
    add({ kind: 'clip', source, least, most }, sizes[source])
  const join = (x: number, y: number) => mix([x, y], sizes[x] + sizes[y], (row, put) => put(row, 1))

  const blocks = [
    (x) => convolution(x),
    (x) => clip(x),
    (x) => clip(convolution(x)),
    (x) => clip(x, 0, 0.5 + secret.next()),
    (x) => clip(x, -0.1 - secret.next(), random.pick([0.2 + secret.next(), Infinity])),
    (x) => add({ kind: 'square', source: x }, sizes[x]),
    (x) => sum(x, convolution(clip(convolution(x)), sizes[x] / AREA)),
    (x) => sum(convolution(x, 2), convolution(clip(x), 2)),
    (x) => sum(x, clip(x), 1),
    (x) => join(convolution(x, 1), x),
    (x) => join(clip(convolution(x, 1)), convolution(x, 1)),
    // The edges leave their padding out, so the divisors are 4, 6 and 9.
    (x) =>
      mix([x], sizes[x], (row, put) => {
        for (const place of around(row)) put(place, 1 / around(row).length)
      }),
    (x) => {
      const windows = Array.from({ length: sizes[x] }, (_, at) =>
        [...around(at), ...Array(5).fill(at)].slice(0, 9),
      )
      return add(
        { kind: 'maximum', source: x, windows: Int32Array.from(windows.flat()), length: 9 },
        sizes[x],
      )
    },
  ]
  let last = 0
  for (let count = random.int(1, 6); count > 0; count--) last = random.pick(blocks)(last)
  if (random.flag()) {
    const point = pointwiseAxis(1)
    linear(last, {
      inputChannels: sizes[last],
      outputChannels: 5,
      groups: 1,
      rows: point,
      columns: point,
    })
  }
  return { inputSize: sizes[0], layers }
}

/** The places of a 3 x 3 window that lie in the image. */
function around(at: number): number[] {
  const [y, x] = [Math.floor(at / SIDE) % SIDE, at % SIDE]
  const offsets = (middle: number) =>
    [-1, 0, 1].filter((step) => middle + step >= 0 && middle + step < SIDE)
  return offsets(y).flatMap((dy) => offsets(x).map((dx) => at + dy * SIDE + dx))
}

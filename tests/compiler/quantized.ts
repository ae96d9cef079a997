// What the tests of both quantizers ask of a result.
import { evaluateExact } from '../../ts/compiler/evaluate.js'
import { encodeInput, type Quantized } from '../../ts/compiler/quantize/index.js'
import type { Range } from '../../ts/compiler/quantize/types.js'
import type { Random } from '../../ts/compiler/random.js'
import { climb, corners } from './random-graphs.js'

export function run({ graph, input, outputScale }: Quantized, point: ArrayLike<number>): number[] {
  return evaluateExact(graph, encodeInput(input, point)).map((value) => Number(value) / outputScale)
}

/** The outputs that pass the bound, at the range's corners and at peaks that climbing finds. */
export function escapes(
  random: Random,
  { graph, input, bound }: Quantized,
  range: Range,
): bigint[] {
  const [low, high] = encodeInput(input, range)
  const node = graph.nodes.length - 1
  const peaks = [1, -1].map((sign) =>
    climb(random, graph, [low, high], { node, element: 0, sign }).map(Math.round),
  )
  return [...corners(graph, [low, high]), ...peaks]
    .flatMap((point) => evaluateExact(graph, point))
    .filter((value) => value > bound || -value > bound)
}

import type { Graph, GraphNode } from '../graph.js'
import { magnitudeBound, proveRanges } from '../ranges.js'
import { largestMagnitude } from '../vectors.js'
import { commonDenominator, encodeRange, LARGEST_INPUT } from './input.js'
import type { IntegerModel, Range } from './types.js'

/** Every float is dyadic. Weights with more binary places than this are better rounded. */
const MOST_PLACES = 12

/**
 * Scales a graph whose weights are whole or have few binary places, without rounding any of them.
 * The input gets all the bits that are left, at a scale that keeps whole numbers and the range's
 * ends whole. Null if the weights or the ends aren't of that kind, or don't fit the limit.
 */
export function scaleDyadic(graph: Graph, range: Range, limit: number): IntegerModel | null {
  const denominator = commonDenominator(range)
  if (denominator === null || !isDyadic(graph)) return null
  const room = LARGEST_INPUT / denominator / Math.max(1, largestMagnitude(range))
  let best: IntegerModel | null = null
  // The bound grows with the input's bits, so bisect.
  for (let fewest = 0, most = Math.floor(Math.log2(room)); fewest <= most; ) {
    const bits = (fewest + most) >> 1
    const scaled = scaleGraph(graph, denominator, bits)
    const input = { offset: 0, scale: denominator * 2 ** bits }
    const ranges = proveRanges(scaled.graph, encodeRange(input, range), { whole: true })
    const bound = magnitudeBound(ranges[ranges.length - 1])
    if (bound <= limit && Number.isFinite(scaled.outputScale)) {
      best = { ...scaled, input, bound: BigInt(bound) }
      fewest = bits + 1
    } else {
      most = bits - 1
    }
  }
  return best
}

/**
 * Scales a graph without rounding any weight, for an input scale of denominator * 2^inputBits and
 * exactly this output scale. Null if the weights aren't dyadic or that scale is too coarse for them.
 */
export function scaleDyadicTo(
  graph: Graph,
  denominator: number,
  inputBits: number,
  outputScale: number,
): Graph | null {
  if (!isDyadic(graph)) return null
  const least = scaleGraph(graph, denominator, inputBits).outputScale
  const spareBits = Math.round(Math.log2(outputScale / least))
  if (spareBits < 0 || least * 2 ** spareBits !== outputScale) return null
  return scaleGraph(graph, denominator, inputBits, spareBits).graph
}

/** Whether a large enough limit would spare the graph's weights any rounding. */
export function canBeLossless(graph: Graph, range: Range): boolean {
  return commonDenominator(range) !== null && isDyadic(graph)
}

function isDyadic({ nodes }: Graph): boolean {
  const short = (value: number): boolean => Number.isInteger(value * 2 ** MOST_PLACES)
  return nodes.every(
    (node) =>
      node.kind !== 'linear' ||
      (node.bias.every(short) && node.terms.every(({ matrix }) => matrix.value.every(short))),
  )
}

function binaryPlaces(value: number): number {
  let places = 0
  while (!Number.isInteger(value * 2 ** places)) places++
  return places
}

/**
 * Element i of a node gets the scale denominator^degree * 2^shifts[i], with the least shifts. The
 * output gets `spareBits` more.
 */
function scaleGraph(
  graph: Graph,
  denominator: number,
  inputBits: number,
  spareBits = 0,
): { graph: Graph; outputScale: number } {
  const degrees: number[] = []
  const shifts: Int32Array[] = []
  const last = graph.nodes.length - 1
  const nodes = graph.nodes.map((node, index): GraphNode => {
    if (node.kind === 'input') {
      degrees.push(1)
      shifts.push(new Int32Array(node.size).fill(inputBits))
      return node
    }
    if (node.kind === 'product') {
      degrees.push(degrees[node.left] + degrees[node.right])
      shifts.push(shifts[node.left].map((shift, i) => shift + shifts[node.right][i]))
      return node
    }
    const degree = Math.max(0, ...node.terms.map(({ source }) => degrees[source]))
    const shift = Int32Array.from(node.bias, binaryPlaces)
    for (const { source, matrix } of node.terms) {
      for (let row = 0; row < node.size; row++) {
        for (let entry = matrix.rowStart[row]; entry < matrix.rowStart[row + 1]; entry++) {
          if (matrix.value[entry] === 0) continue
          const needed = shifts[source][matrix.column[entry]] + binaryPlaces(matrix.value[entry])
          shift[row] = Math.max(shift[row], needed)
        }
      }
    }
    if (index === last) shift.fill(largestMagnitude(shift) + spareBits)
    degrees.push(degree)
    shifts.push(shift)
    const terms = node.terms.map(({ source, matrix }) => {
      const value = new Float64Array(matrix.value.length)
      const factor = denominator ** (degree - degrees[source])
      for (let row = 0; row < node.size; row++) {
        for (let entry = matrix.rowStart[row]; entry < matrix.rowStart[row + 1]; entry++) {
          const places = shift[row] - shifts[source][matrix.column[entry]]
          value[entry] = matrix.value[entry] * 2 ** places * factor
        }
      }
      return { source, matrix: { ...matrix, value } }
    })
    const bias = node.bias.map((value, row) => value * 2 ** shift[row] * denominator ** degree)
    return { ...node, terms, bias }
  })
  return { graph: { nodes }, outputScale: denominator ** degrees[last] * 2 ** shifts[last][0] }
}

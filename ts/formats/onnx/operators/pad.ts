import { stridesOf } from '../../shape.js'
import { quote } from '../../wording.js'
import { invalid } from '../failures.js'
import { missing } from '../node.js'
import type { Operator } from '../step.js'
import { rearrange, resolveAxes } from '../tensor.js'

/** The position inside an axis that a position beyond its ends copies; -1 for the constant. */
type Extension = (position: number, length: number) => number

const EXTENSIONS = new Map<string, Extension>([
  ['constant', () => -1],
  ['edge', (position, length) => (position < 0 ? 0 : length - 1)],
  ['wrap', (position, length) => ((position % length) + length) % length],
  [
    'reflect',
    (position, length) => {
      const period = Math.max(1, 2 * (length - 1))
      const phase = Math.abs(position) % period
      return Math.min(phase, period - phase)
    },
  ],
])

export const pad: Operator = (step) => {
  const input = step.input(0)
  const mode = step.node.string('mode') ?? 'constant'
  const extend = EXTENSIONS.get(mode)
  if (!extend) throw invalid(`Its mode ${quote(mode)} is unknown.`)
  const pads = step.attributeOrList('pads', 1) ?? missing('list of pads')
  const axes = resolveAxes(step.list(3) ?? [...input.shape.keys()], input.shape.length)
  if (pads.length !== 2 * axes.length) throw invalid(`It needs ${2 * axes.length} pads.`)
  const fill = step.inputs[2] ? step.constant(2).at(0) : step.node.float('value')

  // A negative pad crops, and the padding then copies from what is left.
  const spans = input.shape.map((length, axis) => {
    const i = axes.indexOf(axis)
    const [before, after] = i < 0 ? [0, 0] : [pads[i], pads[i + axes.length]]
    const first = Math.max(0, -before)
    const kept = length - first - Math.max(0, -after)
    if (kept < 1 && mode !== 'constant') throw invalid(`It crops all of axis ${axis}.`)
    return { first, kept, added: Math.max(0, before), length: before + length + after }
  })
  const strides = stridesOf(input.shape)
  const offsetOf = (axis: number, padded: number): number => {
    const { first, kept, added } = spans[axis]
    const position = padded - added
    const source = position >= 0 && position < kept ? position : extend(position, kept)
    return source < 0 ? -1 : (first + source) * strides[axis]
  }
  const shape = spans.map((span) => span.length)
  return rearrange(input, shape, offsetOf, fill)
}

// A network on whole numbers: its public steps, and what follows from them.
import {
  type Axis,
  type Convolution,
  fanInOf,
  inputSizeOf,
  outputSizeOf,
} from '../../../runtime/convolution.js'
import { CipherloomError } from '../../../runtime/errors.js'
import type { Mixture } from '../../../schemes/two-party/words.js'

/** Tensor 0 is the input, and tensor i + 1 the result of step i. Neighbours of one name are a layer. */
interface Common {
  readonly name: string
  readonly sources: readonly number[]
}

export type MethodName = 'coefficients' | 'ensei' | 'gazelle'

export type Step = Common &
  (
    | {
        readonly kind: 'linear'
        readonly shape: Convolution
        /** For each output, the weights' magnitudes and |bias| / 2^(input bits - 1) total below 2^this. */
        readonly gainBits: number
        readonly method: MethodName
      }
    /** The only kind with several sources. */
    | { readonly kind: 'mix'; readonly mixture: Mixture }
    /** floor(x / 2^shift + 1/2), then ReLU if it rectifies. A result past `bits` is an overflow. */
    | {
        readonly kind: 'narrow'
        readonly shift: number
        readonly bits: number
        readonly rectifies: boolean
      }
    | { readonly kind: 'maximum'; readonly windows: Int32Array; readonly length: number }
    /** The greater or the lesser of x and the server's bound. */
    | { readonly kind: 'limit'; readonly wanted: 'greater' | 'lesser' }
    | { readonly kind: 'square' }
  )
export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>

/** Its output is the last tensor. */
export interface Network {
  readonly input: Format
  readonly steps: readonly Step[]
}

/** The server's numbers for one step. A limit has its bound as the only bias. */
export interface Parameters {
  readonly weights: Int32Array
  /** One for each output value. */
  readonly biases: Float64Array
}

/** The values fit `bits` in two's complement. */
export interface Format {
  readonly size: number
  readonly bits: number
}

export const MOST_STEPS = 2000
const MOST_TENSOR_VALUES = 2 ** 20
/** Over all tensors and tables. */
const MOST_VALUES = 2 ** 24
/** Shares are modulo twice as much, and a prime may be larger still. */
export const MOST_BITS = 48
/** So that a weight fits a signed word. */
export const MOST_GAIN_BITS = 30
const MOST_PRODUCTS = 2 ** 32
const MOST_SOURCES = 128
/** The manifest holds them, and a client fetches at most 16 MiB. */
const MOST_TABLE_WORDS = 3.5 * 2 ** 20

/** Those of all tensors. It checks the network, which may come from a server. */
export function formatsOf({ input, steps }: Network): Format[] {
  if (steps.length > MOST_STEPS) throw tooLarge(`It has more than ${MOST_STEPS} steps`)
  const formats = [checkFormat(input, 'The input')]
  if (steps.reduce((words, step) => words + tableWordsOf(step), 0) > MOST_TABLE_WORDS) {
    throw tooLarge('Its pools, sums and moves have more than 14 MiB of tables')
  }
  let values = 0
  for (const step of steps) {
    if (step.sources.length > MOST_SOURCES)
      throw tooLarge(`${step.name} joins more than ${MOST_SOURCES} tensors`)
    const sources = step.sources.map((source) => formats[source])
    check(
      sources.every(Boolean) && (step.kind === 'mix' ? sources.length > 0 : sources.length === 1),
      step,
    )
    const format = checkFormat(formatAfter(step, sources), step.name)
    values += Math.max(
      format.size,
      step.kind === 'maximum' ? step.windows.length : 0,
      totalSize(sources),
    )
    if (values > MOST_VALUES) throw tooLarge(`It has more than ${MOST_VALUES} values in all layers`)
    formats.push(format)
  }
  return formats
}

/** Throws unless the numbers keep the promises of the step, on which its moduli and floods rest. */
export function checkParameters(step: Step, source: Format, { weights, biases }: Parameters): void {
  const half = 2 ** (source.bits - 1)
  check(biases.every(Number.isInteger), step)
  if (step.kind !== 'linear') {
    check(
      weights.length === 0 &&
        biases.length === Number(step.kind === 'limit') &&
        biases.every((bound) => bound >= -half && bound < half),
      step,
    )
    return
  }
  const [fanIn, { outputChannels }] = [fanInOf(step.shape), step.shape]
  check(
    weights.length === outputChannels * fanIn && biases.length === outputSizeOf(step.shape),
    step,
  )
  const gains = Array.from({ length: outputChannels }, (_, channel) =>
    weights
      .subarray(channel * fanIn, (channel + 1) * fanIn)
      .reduce((sum, weight) => sum + Math.abs(weight), 0),
  )
  const area = biases.length / outputChannels
  check(
    biases.every(
      (bias, at) => gains[Math.floor(at / area)] + Math.abs(bias) / half < 2 ** step.gainBits,
    ),
    step,
  )
}

const totalSize = (formats: readonly Format[]): number =>
  formats.reduce((sum, { size }) => sum + size, 0)
const isWithin = (value: number, least: number, most: number): boolean =>
  Number.isInteger(value) && value >= least && value <= most

function tableWordsOf(step: Step): number {
  if (step.kind === 'mix') return step.mixture.rowStarts.length + 2 * step.mixture.columns.length
  return step.kind === 'maximum' ? step.windows.length : 0
}

export function formatAfter(step: Step, sources: readonly Format[]): Format {
  const [{ size, bits }] = sources
  switch (step.kind) {
    case 'linear': {
      const { shape, gainBits } = step
      const { inputChannels, outputChannels, groups, rows, columns } = shape
      check(isAxis(rows) && isAxis(columns) && inputSizeOf(shape) === size, step)
      check(
        inputChannels % groups === 0 &&
          outputChannels % groups === 0 &&
          isWithin(gainBits, 1, MOST_GAIN_BITS),
        step,
      )
      if (outputSizeOf(shape) * fanInOf(shape) > MOST_PRODUCTS)
        throw tooLarge(`${step.name} takes more than 2^32 products`)
      return { size: outputSizeOf(shape), bits: bits + gainBits }
    }
    case 'mix':
      return mixedFormat(step, sources)
    case 'narrow':
      check(isWithin(step.shift, 0, bits - 1), step)
      return { size, bits: step.bits }
    case 'maximum':
      check(step.length > 0 && step.windows.every((place) => isWithin(place, 0, size - 1)), step)
      return { size: step.windows.length / step.length, bits }
    case 'limit':
      return { size, bits }
    case 'square':
      return { size, bits: 2 * bits }
  }
}

function mixedFormat(step: StepOf<'mix'>, sources: readonly Format[]): Format {
  const { rowStarts, columns, factors } = step.mixture
  const total = totalSize(sources)
  check(
    total <= MOST_VALUES &&
      rowStarts[0] === 0 &&
      rowStarts.at(-1) === columns.length &&
      factors.length === columns.length,
    step,
  )
  check(
    columns.every((column) => isWithin(column, 0, total - 1)),
    step,
  )
  const bitsAt = new Uint8Array(total)
  let start = 0
  for (const { size, bits } of sources) {
    bitsAt.fill(bits, start, start + size)
    start += size
  }
  // A row lies in [-below, above]. The two differ, so that merely moving values adds no bit.
  let reach = 2
  for (let row = 0; row + 1 < rowStarts.length; row++) {
    check(rowStarts[row] <= rowStarts[row + 1] && rowStarts[row + 1] <= columns.length, step)
    let [below, above] = [0, 0]
    for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++) {
      const [factor, half] = [factors[at], 2 ** (bitsAt[columns[at]] - 1)]
      below += Math.abs(factor) * (factor > 0 ? half : half - 1)
      above += Math.abs(factor) * (factor > 0 ? half - 1 : half)
    }
    reach = Math.max(reach, below, above + 1)
  }
  return { size: rowStarts.length - 1, bits: (reach - 1).toString(2).length + 1 }
}

function isAxis({ before, ...lengths }: Axis): boolean {
  return (
    isWithin(before, 0, MOST_TENSOR_VALUES) &&
    Object.values(lengths).every((length) => isWithin(length, 1, MOST_TENSOR_VALUES))
  )
}

function checkFormat(format: Format, name: string): Format {
  if (format.size > MOST_TENSOR_VALUES)
    throw tooLarge(`${name} has more than ${MOST_TENSOR_VALUES} values`)
  if (format.bits > MOST_BITS) throw tooLarge(`${name} needs more than ${MOST_BITS} bits`)
  check(isWithin(format.size, 1, MOST_TENSOR_VALUES) && format.bits >= 2, { name })
  return format
}

function check(isValid: boolean, { name }: { name: string }): void {
  if (!isValid)
    throw new CipherloomError(
      'DAMAGED_DATA',
      `The network is damaged at ${name}. Build the service again.`,
    )
}

export function tooLarge(reason: string): CipherloomError {
  return new CipherloomError(
    'MODEL_TOO_LARGE',
    `The model is too large for the interactive protocol. ${reason}. Use a smaller one.`,
  )
}

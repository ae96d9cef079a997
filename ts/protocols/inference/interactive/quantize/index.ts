// From an ONNX file to an interactive service. Only the compiler loads this folder.
import { checkSecurityOptions, DEFAULT_FAILURE_BITS } from '../../../../analysis/security.js'
import { isTolerable } from '../../../../compiler/quantize/measure.js'
import { readLayers } from '../../../../formats/onnx/layers/index.js'
import { checkArray, checkInteger, invalidArgument } from '../../../../runtime/arguments.js'
import { CipherloomError } from '../../../../runtime/errors.js'
import { checkInput } from '../../numbers.js'
import { featureRanges, isPair } from '../../ranges.js'
import type { CompileOptions, InferenceService, Precision, Range } from '../../types.js'
import { normalize } from '../coding.js'
import { buildService } from '../service.js'
import { withNormalizedInput } from './features.js'
import { quantizeLayers } from './quantize.js'
import { DEFAULT_WIDTHS, MOST_ACTIVATION_BITS, type Widths } from './widths.js'

/** The rest of the progress is the rehearsal of one run. */
const QUANTIZING_SHARE = 0.6
/** Those of a float32, so that no scale leaves the range of a double. */
const [LEAST_END, MOST_END] = [2 ** -126, 2 ** 128]

/** Near-ties may go either way, but not this many. */
const LEAST_AGREEMENT = 0.8

const OTHER_OPTIONS = {
  tolerance:
    'its widths are public, so they may not follow from the errors. Set activationBits and weightBits',
  exact: 'it is always quantized and exact. Leave it out',
  packing: 'each layer gets its own. Leave it out',
} as const

export async function compileInteractive(
  onnx: Uint8Array,
  given: Range | Range[],
  options: CompileOptions,
): Promise<InferenceService> {
  const { onProgress } = options
  const widths = checkInteractiveOptions(options)
  const { graph, inputShape, outputShape, activation } = readLayers(onnx)
  const ranges = isPair(given) ? undefined : featureRanges(given, graph.inputSize)
  const range = isPair(given)
    ? checkEnds(given)
    : given.reduce((x, y) => [Math.min(x[0], y[0]), Math.max(x[1], y[1])])
  const input = { shape: inputShape, range, ranges }
  const samples = Array.from(checkArray(options.samples ?? [], 'samples'), (sample, at) =>
    normalize(checkInput(sample, input, `sample ${at}`), ranges),
  )
  const { network, parameters, inputScale, outputScale, precision } = quantizeLayers(
    ranges ? withNormalizedInput(graph, ranges) : graph,
    {
      ...widths,
      inputShape,
      range: ranges ? [-1, 1] : range,
      samples,
      onProgress: (share) => onProgress?.(QUANTIZING_SHARE * share),
    },
  )
  if (inputScale < 1 && samples.length === 0) {
    throw invalidArgument(
      `In this range, inputs are rounded to multiples of ${1 / inputScale}, which erases small features. Give one range for each feature, or samples that show it does no harm.`,
    )
  }
  // Whoever sets the widths has chosen the precision.
  if (options.activationBits === undefined && options.weightBits === undefined)
    checkUseful(precision)
  onProgress?.(QUANTIZING_SHARE)
  const output = { shape: outputShape, activation, scale: outputScale }
  const service = await buildService(
    { network, input: { ...input, scale: inputScale }, output },
    parameters,
  )
  onProgress?.(1)
  return { ...service, precision }
}

function checkInteractiveOptions(options: CompileOptions): Widths {
  for (const [name, reason] of Object.entries(OTHER_OPTIONS)) {
    if (options[name as keyof typeof OTHER_OPTIONS] === undefined) continue
    throw invalidArgument(`${name} does not apply to an interactive service: ${reason}.`)
  }
  if ((options.hideModel ?? true) !== true) {
    throw invalidArgument('An interactive service always hides the weights. Leave hideModel out.')
  }
  const { securityBits, failureBits } = checkSecurityOptions(options)
  if (securityBits !== 128) {
    throw invalidArgument('An interactive service has 128-bit security. Leave securityBits out.')
  }
  if (failureBits !== DEFAULT_FAILURE_BITS) {
    throw invalidArgument(
      `An interactive service has ${DEFAULT_FAILURE_BITS} failure bits. Leave failureBits out.`,
    )
  }
  const { activationBits = DEFAULT_WIDTHS.activationBits, weightBits = DEFAULT_WIDTHS.weightBits } =
    options
  return {
    activationBits: checkInteger(activationBits, 'activationBits', 8, MOST_ACTIVATION_BITS),
    weightBits: checkInteger(weightBits, 'weightBits', 1, 16),
  }
}

function checkEnds(range: Range): Range {
  const largest = Math.max(...range.map(Math.abs))
  if (largest >= LEAST_END && largest <= MOST_END) return range
  throw invalidArgument(
    "The range's larger end must have a magnitude from 2^-126 to 2^128, as a float32 has.",
  )
}

function checkUseful({ agreement, ...errors }: Precision): void {
  const answered = agreement ? agreement.inputs - agreement.overflows : 0
  const agrees = (agreement?.sameClass ?? answered) >= LEAST_AGREEMENT * answered
  if (agrees && isTolerable({ ...errors, variationError: errors.variationError ?? 0 })) return
  throw new CipherloomError(
    'UNSUPPORTED_MODEL',
    'In fixed point, the model is far from its float results, usually because some features, weights or biases are far larger than the rest. Give one range for each feature, or set activationBits: 22 and weightBits: 16 and read the precision.',
  )
}

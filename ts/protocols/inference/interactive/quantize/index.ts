// From an ONNX file to an interactive service. Only the compiler loads this folder.
import { checkSecurityOptions, DEFAULT_FAILURE_BITS } from '../../../../analysis/security.js'
import { readLayers } from '../../../../formats/onnx/layers/index.js'
import { checkArray, checkInteger, invalidArgument } from '../../../../runtime/arguments.js'
import { checkInput } from '../../numbers.js'
import type { InferenceService, NetworkOptions } from '../../types.js'
import { buildService } from '../service.js'
import { quantizeLayers } from './quantize.js'
import { DEFAULT_WIDTHS, MOST_ACTIVATION_BITS, type Widths } from './widths.js'

/** The rest of the progress is the rehearsal of one run. */
const QUANTIZING_SHARE = 0.6
/** Those of a float32, so that no scale leaves the range of a double. */
const [LEAST_END, MOST_END] = [2 ** -126, 2 ** 128]

const OTHER_OPTIONS = {
  tolerance:
    'its widths are public, so they may not follow from the errors. Set activationBits and weightBits',
  exact: 'it is always quantized and exact. Leave it out',
  packing: 'each layer gets its own. Leave it out',
} as const

export async function compileInteractive(
  onnx: Uint8Array,
  options: NetworkOptions,
): Promise<InferenceService> {
  const { range, onProgress } = options
  const widths = checkInteractiveOptions(options)
  const { graph, inputShape, outputShape, activation } = readLayers(onnx)
  const input = { shape: inputShape, range }
  const samples = Array.from(checkArray(options.samples ?? [], 'samples'), (sample, at) =>
    checkInput(sample, input, `sample ${at}`),
  )
  const { network, parameters, inputScale, outputScale, precision } = quantizeLayers(graph, {
    ...widths,
    inputShape,
    range,
    samples,
    onProgress: (share) => onProgress?.(QUANTIZING_SHARE * share),
  })
  onProgress?.(QUANTIZING_SHARE)
  const output = { shape: outputShape, activation, scale: outputScale }
  const service = await buildService(
    { network, input: { ...input, scale: inputScale }, output },
    parameters,
  )
  onProgress?.(1)
  return { ...service, precision }
}

function checkInteractiveOptions(options: NetworkOptions): Widths {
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
  const largest = Math.max(...options.range.map(Math.abs))
  if (largest < LEAST_END || largest > MOST_END) {
    throw invalidArgument(
      "The range's larger end must have a magnitude from 2^-126 to 2^128, as a float32 has.",
    )
  }
  const { activationBits = DEFAULT_WIDTHS.activationBits, weightBits = DEFAULT_WIDTHS.weightBits } =
    options
  return {
    activationBits: checkInteger(activationBits, 'activationBits', 8, MOST_ACTIVATION_BITS),
    weightBits: checkInteger(weightBits, 'weightBits', 1, 16),
  }
}

// From an ONNX file to a service. Clients never load this file.
import { checkSecurityOptions } from '../../analysis/security.js'
import { evaluateExact } from '../../compiler/evaluate.js'
import { readModel } from '../../formats/onnx/index.js'
import {
  checkArray,
  checkChoice,
  checkOptionalFunction,
  checkOptions,
  invalidArgument,
  toBytes,
} from '../../runtime/arguments.js'
import { loadCore } from '../../runtime/load-core.js'
import { randomBytes } from '../../runtime/random.js'
import { ID_BYTES } from './messages.js'
import { planModes } from './modes.js'
import { checkInput, fromIntegers, toIntegers } from './numbers.js'
import { planOf } from './plan.js'
import { quantizeModel } from './precision.js'
import { type CompiledModel, writeServiceFile } from './service-file.js'
import type { CompileOptions, InferenceService } from './types.js'

const OPTIONS = [
  'range',
  'samples',
  'tolerance',
  'exact',
  'securityBits',
  'failureBits',
  'onProgress',
]

export async function compileModel(
  onnx: Uint8Array | ArrayBuffer,
  options: CompileOptions,
): Promise<InferenceService> {
  checkOptions(options ?? {}, OPTIONS, 'inference.compile')
  const range = checkRange(options?.range)
  const { tolerance, onProgress } = options
  checkOptionalFunction(onProgress, 'onProgress')
  if (tolerance !== undefined && !(Number.isFinite(tolerance) && tolerance > 0)) {
    throw invalidArgument('tolerance must be a positive number: the largest error of an output.')
  }
  checkChoice(options.exact ?? true, 'exact', [true, false])
  const { securityBits, failureBits } = checkSecurityOptions(options)

  const imported = readModel(toBytes(onnx, 'The ONNX model'))
  const input = { shape: imported.inputShape, range }
  const samples = Array.from(checkArray(options.samples ?? [], 'samples'), (sample, i) =>
    checkInput(sample, input, `sample ${i}`),
  )
  const candidates = quantizeModel(imported, { range, samples, tolerance }, (share) =>
    onProgress?.(share / 2),
  )
  const { programs, quantized, ...modes } = planModes(
    candidates,
    { securityBits, failureBits },
    (share) => onProgress?.((1 + share) / 2),
  )
  onProgress?.(1)
  const { graph, bound, maxError, relativeError, variationError } = quantized

  const model: CompiledModel = {
    ...programs,
    manifest: {
      ...modes,
      serviceId: randomBytes(ID_BYTES),
      failureBits,
      input: { ...input, ...quantized.input },
      output: {
        shape: imported.outputShape,
        activation: imported.activation,
        scale: quantized.outputScale,
      },
      precision: {
        plainBits: (2n * bound).toString(2).length,
        maxError,
        relativeError,
        variationError,
        measuredOn: samples.length > 0 ? 'samples' : 'generated inputs',
      },
    },
  }
  const core = await loadCore()
  const { manifest } = model
  return {
    plan: planOf(manifest),
    toBytes: () => writeServiceFile(core, model),
    runInClear: (values) =>
      fromIntegers(
        evaluateExact(graph, toIntegers(values, manifest.input, 'input')),
        manifest.output,
      ),
  }
}

function checkRange(range: unknown): [number, number] {
  const ends =
    Array.isArray(range) || ArrayBuffer.isView(range) ? Array.from(checkArray(range, 'range')) : []
  const [low, high] = ends
  if (
    ends.length === 2 &&
    typeof low === 'number' &&
    typeof high === 'number' &&
    low < high &&
    Number.isFinite(high - low)
  ) {
    return [low, high]
  }
  throw invalidArgument(
    'inference.compile needs range: [least, greatest], two finite numbers that bound every input value, such as [0, 1].',
  )
}

// From an ONNX file to a service. Clients never load this file.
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
import { checkGoals, checkTolerance, Planner, SECURITY_OPTIONS } from '../evaluation/planning.js'
import { writeServiceFile } from '../evaluation/service-file.js'
import { withBatch } from './batch.js'
import { type Manifest, writeManifest } from './manifest.js'
import { cheapestMethod, exactMethod } from './methods.js'
import { checkInput, decodeOutput, encodeInput } from './numbers.js'
import { planOf } from './plan.js'
import type { CompileOptions, InferenceService, Precision } from './types.js'

const OPTIONS = [
  'range',
  'samples',
  'tolerance',
  'exact',
  'packing',
  ...SECURITY_OPTIONS,
  'onProgress',
]

export async function compileModel(
  onnx: Uint8Array | ArrayBuffer,
  options: CompileOptions,
): Promise<InferenceService> {
  checkOptions(options ?? {}, OPTIONS, 'inference.compile')
  const range = checkRange(options?.range)
  const { onProgress } = options
  checkOptionalFunction(onProgress, 'onProgress')
  const tolerance = checkTolerance(options.tolerance)
  const goals = checkGoals(options)
  const exact = checkChoice(options.exact ?? goals.hidesModel, 'exact', [true, false])
  if (goals.hidesModel && !exact) {
    throw invalidArgument('hideModel needs exact arithmetic. Leave exact: false out.')
  }
  const packing = checkChoice(options.packing ?? 'planned', 'packing', ['planned', 'dense'])

  const imported = readModel(toBytes(onnx, 'The ONNX model'))
  const input = { shape: imported.inputShape, range }
  const samples = Array.from(checkArray(options.samples ?? [], 'samples'), (sample, i) =>
    checkInput(sample, input, `sample ${i}`),
  )
  let attempts = 0
  const planner = new Planner(goals, packing === 'dense', () => onProgress?.(1 - 0.8 ** attempts++))
  const method = (exact ? exactMethod : cheapestMethod)(
    imported,
    { range, samples, tolerance },
    planner,
  )
  const { need } = method
  const { contract, programs } = withBatch(method.graph, method.planned, goals, need)
  onProgress?.(1)

  const { maxError, relativeError, variationError } = method.precision
  const precision: Precision = {
    plainBits: typeof need === 'bigint' ? (2n * need).toString(2).length : null,
    maxError,
    relativeError,
    variationError,
    measuredOn: samples.length > 0 ? 'samples' : 'generated inputs',
  }
  const manifest: Manifest = {
    ...contract,
    input: { ...input, ...method.input },
    output: {
      shape: imported.outputShape,
      activation: imported.activation,
      scale: method.outputScale,
    },
    precision: goals.hidesModel ? null : precision,
  }
  const core = await loadCore()
  const { evaluate } = method
  return {
    plan: planOf(manifest),
    precision,
    toBytes: () =>
      writeServiceFile(
        core,
        'inference service',
        manifest,
        writeManifest(core, manifest),
        programs,
      ),
    runInClear: (values) =>
      decodeOutput(evaluate(encodeInput(values, manifest, 'input')), manifest.output),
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

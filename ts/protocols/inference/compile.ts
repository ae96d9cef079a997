// From an ONNX file to a service. Clients never load this file.
import { inlineWeights } from '../../formats/onnx/external-data.js'
import { readModel } from '../../formats/onnx/index.js'
import { readForest } from '../../formats/onnx/trees/index.js'
import {
  checkArray,
  checkChoice,
  checkFlag,
  checkOptionalFunction,
  checkOptions,
  invalidArgument,
  toBytes,
} from '../../runtime/arguments.js'
import { loadCore } from '../../runtime/load-core.js'
import { checkGoals, checkTolerance, Planner, SECURITY_OPTIONS } from '../evaluation/planning.js'
import { writeServiceFile } from '../evaluation/service-file.js'
import { withBatch } from './batch.js'
import { compileForest } from './forest/compile.js'
import { type Manifest, type MeasuredPrecision, writeManifest } from './manifest.js'
import { cheapestMethod, checkSmallOutputs, exactMethod } from './methods.js'
import { checkInput, decodeOutput, encodeInput } from './numbers.js'
import { planOf } from './plan.js'
import { checkRange, featureRanges, networkRange } from './ranges.js'
import type { CompileOptions, InferenceService, NetworkOptions } from './types.js'

const WIDTH_OPTIONS = ['activationBits', 'weightBits'] as const
const OPTIONS = [
  'range',
  'externalData',
  'samples',
  'tolerance',
  'exact',
  'packing',
  'interactive',
  ...WIDTH_OPTIONS,
  ...SECURITY_OPTIONS,
  'onProgress',
]

export async function compileModel(
  onnx: Uint8Array | ArrayBuffer,
  options: CompileOptions,
): Promise<InferenceService> {
  checkOptions(options ?? {}, OPTIONS, 'inference.compile')
  const range = checkRange(options?.range)
  checkOptionalFunction(options.onProgress, 'onProgress')
  const bytes = inlineWeights(toBytes(onnx, 'The ONNX model'), checkFiles(options.externalData))
  const interactive = checkFlag(options.interactive, 'interactive')
  const forest = readForest(bytes)
  if (interactive) {
    if (forest)
      throw invalidArgument(
        'interactive does not apply to trees: they run in one round. Leave it out.',
      )
    const { compileInteractive } = await import('./interactive/quantize/index.js')
    return compileInteractive(bytes, range, options)
  }
  const width = WIDTH_OPTIONS.find((name) => options[name] !== undefined)
  if (width) throw invalidArgument(`${width} applies only with interactive: true. Leave it out.`)
  return forest
    ? compileForest(forest, featureRanges(range, forest.features), options)
    : compileNetwork(bytes, { ...options, range: networkRange(range) })
}

function checkFiles(files: CompileOptions['externalData'] = {}): Map<string, Uint8Array> {
  if (Object.prototype.toString.call(files) !== '[object Object]')
    throw invalidArgument("externalData must name each file, as in { 'net.onnx.data': bytes }.")
  return new Map(
    Object.entries(files).map(([name, bytes]) => [name, toBytes(bytes, 'External data')]),
  )
}

async function compileNetwork(
  onnx: Uint8Array,
  options: NetworkOptions,
): Promise<InferenceService> {
  const { range, onProgress } = options
  const tolerance = checkTolerance(options.tolerance)
  const goals = checkGoals(options)
  const exact = checkChoice(options.exact ?? goals.hidesModel, 'exact', [true, false])
  if (goals.hidesModel && !exact) {
    throw invalidArgument('hideModel needs exact arithmetic. Leave exact: false out.')
  }
  const packing = checkChoice(options.packing ?? 'planned', 'packing', ['planned', 'dense'])

  const imported = readModel(onnx)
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
  if (samples.length === 0 && tolerance === undefined) checkSmallOutputs(imported, range, method)
  const { need } = method
  const { contract, programs } = withBatch(method.graph, method.planned, goals, need)
  onProgress?.(1)

  const { maxError, relativeError, variationError } = method.precision
  const precision: MeasuredPrecision = {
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

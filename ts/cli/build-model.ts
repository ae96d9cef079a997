import { parse } from 'node:path'
import { type Command, Option } from 'commander'
import type { Range } from '../protocols/inference/types.js'
import { collect, parsePositive, parseRange } from './arguments.js'
import { checkNotAnInput, readUserFiles, writeUserFile } from './files.js'
import { readModelFile } from './model-file.js'
import { formatBytes, jsonOption, type OutputOptions, printNote, printResult } from './output.js'
import { describeModel } from './plan-text.js'
import { withProgress } from './progress.js'

interface Options extends OutputOptions {
  readonly range: Range[]
  readonly output?: string
  readonly samples?: string[]
  readonly tolerance?: number
  readonly exact?: boolean
  readonly hideModel?: boolean
  readonly packing?: 'planned' | 'dense'
  readonly interactive?: boolean
  readonly activationBits?: number
  readonly weightBits?: number
}

export function addBuildModel(build: Command): void {
  build
    .command('model')
    .description('compile an ONNX network or forest for encrypted inference, and print its plan')
    .argument('<model>', 'an ONNX file')
    .requiredOption(
      '--range <min,max>',
      'the least and greatest input value; for trees, may be repeated once for each feature',
      (text: string, earlier: Range[] = []) => [...earlier, parseRange(text)],
    )
    .option('-o, --output <file>', "where to write (default: the model's name with .loom, here)")
    .option('--samples <file>', 'typical inputs, to tune precision; may be repeated', collect)
    .option('--tolerance <error>', 'the largest absolute error of an output', parsePositive)
    .option('--exact', 'quantize the model and evaluate it exactly, even if that costs more')
    .option('--hide-model', 'make replies tell nothing of the weights beyond the outputs')
    .addOption(
      new Option('--packing <kind>', 'dense: clients send the input as it is').choices([
        'planned',
        'dense',
      ]),
    )
    .option('--interactive', 'allow ReLU and max-pooling, in a protocol of many rounds')
    .option(
      '--activation-bits <bits>',
      'with --interactive: the width of an activation (default: 16)',
      parsePositive,
    )
    .option(
      '--weight-bits <bits>',
      'with --interactive: the bits of a typical weight (default: 10)',
      parsePositive,
    )
    .addOption(jsonOption())
    .addHelpText(
      'after',
      '\nExamples:\n  cipherloom build model net.onnx --range 0,1 -o digits.loom\n  cipherloom build model relu-net.onnx --range 0,1 --interactive --samples typical.npy\n  cipherloom build model forest.onnx --range 18,100 --range 0,1e6',
    )
    .action(buildModel)
}

async function buildModel(modelPath: string, options: Options): Promise<void> {
  const {
    tolerance,
    exact,
    hideModel,
    packing,
    interactive,
    activationBits,
    weightBits,
    output: file = `${parse(modelPath).name}.loom`,
  } = options
  checkNotAnInput(file, [modelPath, ...(options.samples ?? [])])
  const model = await readModelFile(modelPath, file)
  const range = options.range.length === 1 ? options.range[0] : options.range
  const samples = options.samples && (await readSamples(options.samples, model, options))
  const { plan, precision, bytes } = await withProgress(async (report) => {
    const onProgress = (share: number): void => report('Planning', 0.9 * share)
    onProgress(0)
    const { compile } = await import('../protocols/inference/index.js')
    const service = await compile(model, {
      range,
      samples,
      tolerance,
      exact,
      hideModel,
      packing,
      interactive,
      activationBits,
      weightBits,
      onProgress,
    })
    report('Writing the service', 0.9)
    const bytes = service.toBytes()
    await writeUserFile(file, bytes)
    return { plan: service.plan, precision: service.precision, bytes: bytes.length }
  })
  if (precision.measuredOn === 'generated inputs') {
    printNote(
      interactive
        ? 'The ranges and the agreement come from generated inputs, and real ones may fare worse or overflow. Pass --samples to use yours.'
        : 'The error was measured on generated inputs, and real ones may fare worse. Pass --samples to measure on yours, and --tolerance to set a limit.',
    )
  }
  printResult(options, { file, bytes, plan, precision }, () => [
    `Wrote ${file} (${formatBytes(bytes)})`,
    ...describeModel(plan, precision),
  ])
}

async function readSamples(
  paths: string[],
  model: Uint8Array,
  { range: ranges, interactive }: Options,
) {
  const { readForest } = await import('../formats/onnx/trees/index.js')
  // The compiler refuses both, and says why.
  if ((ranges.length > 1 && !interactive) || readForest(model)) return []
  const range = ranges.reduce((x, y) => [Math.min(x[0], y[0]), Math.max(x[1], y[1])])
  const read = interactive
    ? (await import('../formats/onnx/layers/index.js')).readLayers
    : (await import('../formats/onnx/index.js')).readModel
  const { decodeInputs } = await import('./model-inputs.js')
  const { inputShape } = read(model)
  const samples = await decodeInputs(await readUserFiles(paths), { shape: inputShape, range })
  return samples.map(({ values }) => values)
}

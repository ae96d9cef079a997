import { type Command, Option } from 'commander'
import type { CompileOptions } from '../../protocols/inference/index.js'
import type { Range } from '../../protocols/inference/types.js'
import { collect, parsePositive, parseRanges, parseWholeNumber } from '../arguments.js'
import { jsonOption, printNote, printResult } from '../output.js'
import { withProgress } from '../progress.js'
import { readModelFile } from './model-file.js'
import { describeModel } from './plan-text.js'
import { readSamples } from './samples.js'
import {
  type BuildOptions,
  chooseOutput,
  describeFile,
  outputOption,
  writeService,
} from './service-file.js'

const SETTINGS = [
  'tolerance',
  'exact',
  'hideModel',
  'packing',
  'interactive',
  'activationBits',
  'weightBits',
] as const

interface Options extends BuildOptions, Pick<CompileOptions, (typeof SETTINGS)[number]> {
  readonly range: Range[]
  readonly samples?: string[]
}

export function addBuildModel(build: Command): void {
  build
    .command('model')
    .description('compile an ONNX network or forest for encrypted inference, and print its plan')
    .argument('<model>', 'an ONNX file')
    .requiredOption(
      '--range <min,max>',
      'the least and greatest input value; for trees and --interactive, may be one pair for each feature, with spaces between them',
      (text: string, earlier: Range[] = []) => [...earlier, ...parseRanges(text)],
    )
    .addOption(outputOption('model'))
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
      parseWholeNumber,
    )
    .option(
      '--weight-bits <bits>',
      'with --interactive: the bits of a typical weight (default: 10)',
      parseWholeNumber,
    )
    .addOption(jsonOption())
    .addHelpText(
      'after',
      '\nExamples:\n  cipherloom build model net.onnx --range 0,1 -o digits.loom\n  cipherloom build model relu-net.onnx --range 0,1 --interactive --samples typical.npy\n  cipherloom build model forest.onnx --range "18,100 0,1e6"',
    )
    .action(buildModel)
}

async function buildModel(modelPath: string, options: Options): Promise<void> {
  const file = await chooseOutput([modelPath, ...(options.samples ?? [])], options)
  const model = await readModelFile(modelPath, file)
  const range = options.range.length === 1 ? options.range[0] : options.range
  const samples =
    options.samples &&
    (await readSamples(options.samples, model, options.range, options.interactive))
  const result = await withProgress(async (report) => {
    const onProgress = (share: number): void => report('Planning', 0.9 * share)
    onProgress(0)
    const { compile } = await import('../../protocols/inference/index.js')
    const settings = Object.fromEntries(SETTINGS.map((name) => [name, options[name]]))
    const service = await compile(model, { ...settings, range, samples, onProgress })
    const { plan, precision } = service
    return { ...(await writeService(file, service, report)), plan, precision }
  })
  const { plan, precision } = result
  if (precision.measuredOn === 'generated inputs') printNote(adviceOnSamples(options))
  printResult(options, result, () => [describeFile(result), ...describeModel(plan, precision)])
}

function adviceOnSamples({ interactive, tolerance }: Options): string {
  if (interactive)
    return 'The ranges and the agreement come from generated inputs, and real ones may fare worse or overflow. Pass --samples to use yours.'
  const limit = tolerance === undefined ? ', and --tolerance to set a limit' : ''
  return `The error was measured on generated inputs, and real ones may fare worse. Pass --samples to measure on yours${limit}.`
}

import { type Command, Option } from 'commander'
import { invalidArgument } from '../../runtime/arguments.js'
import {
  collect,
  parseConfidence,
  parseLargeWholeNumber,
  parsePositive,
  parsePositiveList,
  parseProbability,
  parseWholeNumber,
} from '../arguments.js'
import { jsonOption, type OutputOptions, printResult } from '../output.js'
import { withProgress } from '../progress.js'
import { checkOutputs, type FileOptions, writeOutputs } from './files.js'
import { chooseScheme, SCHEME_NAMES, type SchemeOptions } from './scheme.js'
import type { StudyOptions } from './study.js'
import { describeReport } from './text.js'

type Options = SchemeOptions & StudyOptions & FileOptions & OutputOptions

const EXAMPLES = `
Examples:
  cipherloom noise lp --n 256 --q 4096 --sigma 3.33 --drum 3 --samples 1000000
  cipherloom noise gsw --search 2^-40 --method drum --samples 0
  cipherloom noise frodo --round 2 --log -o errors.svg -o errors.csv`

export function addNoise(program: Command): void {
  program
    .command('noise')
    .description("compute and simulate an LWE scheme's decryption error and failure rate")
    .argument('<scheme>', `a kind or a parameter set: ${SCHEME_NAMES.join(', ')}`)
    .optionsGroup('Parameters:')
    .option('--n <length>', 'the length of the secret', parseLargeWholeNumber)
    .option('--q <modulus>', 'the modulus, as in 4096, 2^15 or 0x3001', parseLargeWholeNumber)
    .option('--sigma <deviation>', 'draw secrets and errors from this Gaussian', parsePositive)
    .option('--rounded', 'use a rounded Gaussian instead of a discrete one')
    .option('--multiplications <count>', 'GSW: products in a chain', parseLargeWholeNumber)
    .option('--bits-per-entry <bits>', 'Frodo: key bits from each entry', parseWholeNumber)
    .option('--plain-modulus <modulus>', 'BFV: the plaintext modulus', parseLargeWholeNumber)
    .option('--weight-bound <bound>', 'BFV: the largest plaintext weight', parseLargeWholeNumber)
    .optionsGroup('Dropping bits of the ciphertext:')
    .addOption(
      new Option('--drum <bits>', 'drop this many bits by DRUM')
        .argParser(parseWholeNumber)
        .conflicts('round'),
    )
    .option('--round <bits>', 'drop this many bits by rounding', parseWholeNumber)
    .addOption(
      new Option('--search <rate>', 'drop the most bits that keep a failure rate such as 2^-40')
        .argParser(parseProbability)
        .conflicts(['drum', 'round']),
    )
    .addOption(
      new Option('--method <method>', 'for --search (default: round)').choices(['round', 'drum']),
    )
    .optionsGroup('Sampling:')
    .option(
      '--samples <count>',
      'trials; 0 for analysis alone (default: some seconds of work)',
      parseLargeWholeNumber,
    )
    .addOption(
      new Option('--mode <mode>', 'fast samples the error terms; real encrypts and decrypts')
        .choices(['fast', 'real'])
        .default('fast'),
    )
    .option('--seed <seed>', 'repeat an earlier run (default: random)', parseLargeWholeNumber)
    .option('--workers <count>', 'threads (default: one a core, at most 8)', parseWholeNumber)
    .option('--confidence <level>', 'of the intervals', parseConfidence, 0.95)
    .option('--scaled', 'also estimate a rare failure rate by sigma-scaled sampling')
    .option('--scales <list>', 'for --scaled: factors that enlarge the error', parsePositiveList)
    .option('--scaled-samples <count>', 'for --scaled: trials at each scale', parseLargeWholeNumber)
    .optionsGroup('Output:')
    .option('-o, --output <file>', 'write a .json, .csv or .svg file; may be repeated', collect)
    .option('--log', 'plot probabilities on a logarithmic scale')
    .addOption(jsonOption())
    .addHelpText('after', EXAMPLES)
    .action(noise)
}

async function noise(name: string, options: Options): Promise<void> {
  checkCompanions(options)
  const scheme = chooseScheme(name, options)
  await checkOutputs(options)
  const { report } = await withProgress(async (onStep) => {
    const { studyNoise } = await import('./study.js')
    const study = await studyNoise(scheme, options, onStep)
    onStep('Writing the results', 1)
    await writeOutputs(study, options)
    return study
  })
  printResult(options, report, () => [
    ...describeReport(report),
    ...(options.output ? ['', `Wrote ${options.output.join(', ')}`] : []),
  ])
}

/** An option that would have no effect is more likely a mistake than a wish. */
function checkCompanions({ method, search, scaled, scales, scaledSamples }: Options): void {
  if (method && search === undefined) throw invalidArgument('--method needs --search.')
  if (scales && !scaled) throw invalidArgument('--scales needs --scaled.')
  if (scaledSamples !== undefined && !scaled) {
    throw invalidArgument('--scaled-samples needs --scaled.')
  }
}

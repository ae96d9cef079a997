import { resolve } from 'node:path'
import { type Command, InvalidArgumentError, Option } from 'commander'
import { counted } from '../../formats/wording.js'
import type { LabelReport } from '../../protocols/spam/filter/held-out.js'
import type { CompileOptions } from '../../protocols/spam/index.js'
import { checkInteger, invalidArgument } from '../../runtime/arguments.js'
import { collect, parseWholeNumber } from '../arguments.js'
import { checkNotAnInput, checkWritable, writeUserFile } from '../files.js'
import {
  jsonOption,
  type OutputOptions,
  printNote,
  printResult,
  type Row,
  table,
} from '../output.js'
import { type Report, withProgress } from '../progress.js'
import type { Skipped, Source } from './mail-corpus.js'
import { filterRows } from './plan-text.js'
import { describeFile, writeService } from './service-file.js'

interface Options
  extends OutputOptions,
    Pick<CompileOptions, 'method' | 'keyBits' | 'encryptFilter' | 'hashBits'> {
  readonly ham?: string[]
  readonly spam?: string[]
  readonly label?: Source[]
  readonly words?: number
  readonly saveFilter?: string
  readonly output: string
}

const MOST_SKIPPED_NOTES = 5
/** With fewer, one mail moves recall by more than two points. */
const ENOUGH_HELD_OUT = 50

export function addBuildFilter(build: Command): void {
  build
    .command('filter')
    .description('train a spam filter for encrypted mail, and print its recall and plan')
    .option(
      '--ham <path>',
      'wanted mail: a folder, Maildir, mbox or file; may be repeated',
      collect,
    )
    .option('--spam <path>', 'unwanted mail, likewise', collect)
    .option('--label <name=path>', 'mail with any other label, likewise', collectSource)
    .option(
      '--words <count>',
      'the most words to keep (default: 10000; far fewer with gsw)',
      parseWholeNumber,
    )
    .addOption(
      new Option('--method <name>', 'how the server scores (default: lattice)').choices([
        'lattice',
        'paillier',
        'gsw',
      ]),
    )
    .option('--key-bits <bits>', "of Paillier's modulus: 2048 or 3072", parseKeyBits)
    .option(
      '--hash-bits <bits>',
      "of a word's hash with gsw: 24 to 40 (default: 32)",
      parseWholeNumber,
    )
    .option('--encrypt-filter', 'with gsw: leave the filter out, for recipients to bring encrypted')
    .option('--save-filter <file>', 'also write the filter as JSON, for mail address --filter')
    .option('-o, --output <file>', 'where to write', 'inbox.loom')
    .addOption(jsonOption())
    .addHelpText(
      'after',
      '\nExample:\n  cipherloom build filter --ham Maildir --spam junk.mbox -o inbox.loom',
    )
    .action(buildFilter)
}

function collectSource(text: string, earlier: readonly Source[] = []): Source[] {
  const [, label, path] = /^([^=]+)=(.+)$/s.exec(text) ?? []
  if (path) return [...earlier, { label, path }]
  throw new InvalidArgumentError('Give a name and a path, as in urgent=mail/urgent.')
}

async function buildFilter(options: Options): Promise<void> {
  const result = await withProgress((report) => trainAndWrite(options, report))
  const { words, labels, plan, skipped } = result
  noteDoubts(skipped, labels)
  printResult(options, result, () => [
    `${describeFile(result)}: ${counted(words, 'word')}`,
    ...(options.saveFilter === undefined
      ? []
      : [`Wrote ${options.saveFilter}: the filter, in the clear`]),
    ...table([...labels.map(describeRecall), ...filterRows(plan)]),
  ])
}

async function trainAndWrite(options: Options, report: Report) {
  const { ham = [], spam = [], label = [], output, saveFilter } = options
  const { method, keyBits, encryptFilter, hashBits } = options
  const settings = { method, keyBits, encryptFilter, hashBits }
  const { listCorpus, readCorpus } = await import('./mail-corpus.js')
  const { HeldOutTraining } = await import('../../protocols/spam/filter/held-out.js')
  const { checkLabel } = await import('../../protocols/spam/filter/labels.js')
  const { train } = await import('../../protocols/spam/filter/train.js')
  const { compile } = await import('../../protocols/spam/index.js')

  const size = await sizeOf(options)
  const sources = [
    ...ham.map((path) => ({ label: 'ham', path })),
    ...spam.map((path) => ({ label: 'spam', path })),
    ...label,
  ]
  const names = new Set(sources.map(({ label }) => checkLabel(label, 'A label')))
  if (names.size < 2) {
    throw invalidArgument('Give mail of two labels or more, as in --ham PATH --spam PATH.')
  }
  // A filter of one word shows whether the method takes these options, before the long read.
  await compile(train([...names].map((label) => ({ text: 'word', label }))), settings)
  const outputs = outputsOf(options)
  for (const path of outputs) await checkWritable(path)
  const files = await listCorpus(sources)
  const inputs = files.flatMap(({ path, realPath }) => [path, realPath])
  for (const path of outputs) checkNotAnInput(path, inputs)

  const training = new HeldOutTraining()
  let shown = -1
  const skipped = await readCorpus(files, (text, label, share) => {
    training.add(text, label)
    // Drawing the bar for every mail would flood the terminal.
    if (share - shown < 0.002) return
    shown = share
    report('Reading mail', 0.8 * share)
  })
  report('Training', 0.8)
  const { filter, labels } = training.finish(size)

  const service = await compile(filter, settings)

  if (saveFilter !== undefined)
    await writeUserFile(saveFilter, JSON.stringify(filter), { isSecret: true })
  const written = await writeService(output, service, report)
  return { ...written, words: filter.words.length, labels, plan: service.plan, skipped }
}

async function sizeOf({ words, method, encryptFilter }: Options): Promise<number> {
  if (method === 'gsw') {
    const limits = await import('../../protocols/spam/methods/gsw/limits.js')
    const kind = encryptFilter ? 'encrypted' : 'clear'
    const [usual, most] = [limits.USUAL_FILTER_WORDS[kind], limits.MOST_FILTER_WORDS[kind]]
    return checkInteger(words ?? usual, `--words, for a gsw filter that is ${kind},`, 1, most)
  }
  const { MOST_WORDS } = await import('../../protocols/spam/filter/filter.js')
  const { DEFAULT_WORDS } = await import('../../protocols/spam/filter/train.js')
  return checkInteger(words ?? DEFAULT_WORDS, '--words', 1, MOST_WORDS)
}

function outputsOf({ output, saveFilter, encryptFilter }: Options): string[] {
  if (saveFilter === undefined) {
    if (!encryptFilter) return [output]
    throw invalidArgument(
      'With --encrypt-filter the service holds no filter, so add --save-filter FILE for the recipient.',
    )
  }
  if (resolve(saveFilter) === resolve(output))
    throw invalidArgument('--save-filter and --output must name different files.')
  return [output, saveFilter]
}

function noteDoubts(skipped: readonly Skipped[], labels: readonly LabelReport[]): void {
  for (const { place, reason } of skipped.slice(0, MOST_SKIPPED_NOTES)) {
    printNote(`Skipped ${place}. ${reason}`)
  }
  const unlisted = skipped.length - MOST_SKIPPED_NOTES
  if (unlisted > 0) printNote(`Skipped ${unlisted} more; --json lists them all.`)
  if (labels.some(({ heldOut }) => heldOut < ENOUGH_HELD_OUT)) {
    printNote('Recall on so few held-out mails is a rough guide. Train on more for a better one.')
  }
}

function describeRecall({ label, mails, heldOut, recall }: LabelReport): Row {
  const measured =
    recall === null ? 'too few to measure' : `${(100 * recall).toFixed(1)}% on ${heldOut} held out`
  return [`${label} recall`, `${measured}, of ${counted(mails, 'mail')}`]
}

function parseKeyBits(text: string): number {
  const bits = parseWholeNumber(text)
  if (bits === 2048 || bits === 3072) return bits
  throw new InvalidArgumentError('Use 2048 or 3072.')
}

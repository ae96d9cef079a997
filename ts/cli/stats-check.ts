import { type Command, Option } from 'commander'
import { decodeText } from '../formats/text.js'
import { checkStudy, type Study } from '../protocols/statistics/study/definition.js'
import { resultsOf } from '../protocols/statistics/study/results.js'
import { type Tally, type TallyOptions, tally } from '../protocols/statistics/study/tally.js'
import { CipherloomError } from '../runtime/errors.js'
import { readUserFile } from './files.js'
import { jsonOption, type OutputOptions, printNote, printResult } from './output.js'
import { describeResults } from './stats-text.js'

interface Options extends OutputOptions, TallyOptions {}

export function addStatsCheck(stats: Command): void {
  const command = stats
    .command('check')
    .description('check a sheet against a study and print its own results; nothing is sent')
    .argument('<study>', "the study's definition, a JSON file")
    .argument('<sheet>', 'a CSV or xlsx file')
  addSheetOptions(command)
    .addOption(jsonOption())
    .addHelpText('after', '\nExample:\n  cipherloom stats check study.json sheet.csv')
    .action(check)
}

/** The options that `tallyFile` takes. */
export function addSheetOptions(command: Command): Command {
  const mark = new Option('--decimal-mark <mark>', 'for numbers such as 1,234 that read either way')
  return command
    .addOption(mark.choices(['.', ',']))
    .option('--worksheet <name>', 'the worksheet of an xlsx file')
}

export async function readStudyFile(path: string): Promise<Study> {
  const text = decodeText((await readUserFile(path)).bytes)
  return aboutFile(path, () => {
    try {
      return checkStudy(JSON.parse(text))
    } catch (cause) {
      if (!(cause instanceof SyntaxError)) throw cause
      const message = `A study is a JSON file, and this is not valid JSON: ${cause.message}`
      throw new CipherloomError('INVALID_FILE', message, { cause })
    }
  })
}

/** Prints the notes too. */
export async function tallyFile(study: Study, path: string, options: TallyOptions): Promise<Tally> {
  const { bytes } = await readUserFile(path)
  const { decimalMark, worksheet } = options
  const result = await aboutFile(path, () => tally(study, bytes, { decimalMark, worksheet }))
  for (const note of result.notes) printNote(note)
  return result
}

async function check(studyPath: string, sheetPath: string, options: Options): Promise<void> {
  const study = await readStudyFile(studyPath)
  const { cells } = await tallyFile(study, sheetPath, options)
  const results = resultsOf(study, cells, 1)
  printResult(options, results, () => describeResults(results))
}

export async function aboutFile<Result>(
  path: string,
  read: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await read()
  } catch (cause) {
    if (!(cause instanceof CipherloomError)) throw cause
    throw new CipherloomError(cause.code, `${path}: ${cause.message}`, { cause })
  }
}

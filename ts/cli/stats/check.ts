import { preview, type SheetOptions } from '../../protocols/statistics/index.js'
import { aboutFile, readUserFile } from '../files.js'
import { type OutputOptions, printNote, printResult } from '../output.js'
import { withProgress } from '../progress.js'
import { readStudyFile } from './study-file.js'
import { describeResults } from './text.js'

export async function check(
  studyPath: string,
  sheetPath: string,
  options: OutputOptions & SheetOptions,
): Promise<void> {
  const { decimalMark, worksheet } = options
  const study = await readStudyFile(studyPath)
  const { results, notes } = await withProgress(async (report) => {
    report('Reading the sheet', 0)
    const { bytes } = await readUserFile(sheetPath)
    return aboutFile(sheetPath, () => preview(study, bytes, { decimalMark, worksheet }))
  })
  notes.forEach(printNote)
  printResult(options, results, () => describeResults(results))
}

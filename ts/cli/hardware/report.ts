import { counted } from '../../formats/wording.js'
import { type Synthesis, synthesize, synthesizeDesign } from '../../hardware/index.js'
import { invalidArgument } from '../../runtime/arguments.js'
import { readText } from '../files.js'
import {
  formatNumber,
  type OutputOptions,
  printNote,
  printResult,
  type Row,
  table,
} from '../output.js'
import { withProgress } from '../progress.js'
import { readSubject, type SubjectOptions } from './subject.js'

interface Options extends SubjectOptions, OutputOptions {
  readonly liberty?: string
}

export async function reportHardware(given: readonly string[], options: Options): Promise<void> {
  const subject = await readSubject(given, options)
  if (options.set && !options.stimulus) throw invalidArgument('--set needs --stimulus.')
  const liberty = options.liberty === undefined ? undefined : await readText(options.liberty)
  const synthesis = await withProgress((report) => {
    const common = { liberty, onStep: (step: string) => report(step, 0) }
    if ('name' in subject) return synthesizeDesign(subject, { ...common, seed: options.seed })
    const { files, source, columns, constants } = subject
    const stimulus = options.stimulus === undefined ? undefined : { ...columns, ...constants }
    return synthesize(files, { ...source, ...common, stimulus, hierarchical: options.hierarchical })
  })
  synthesis.warnings.forEach(printNote)
  const activity = synthesis.activity && { ...synthesis.activity, outputs: undefined }
  printResult(options, { ...synthesis, activity }, () => describe(synthesis))
}

function describe({ top, nand2, depth, gates, activity, liberty }: Synthesis): string[] {
  const rows: Row[] = [
    ['Area', `${nand2.toLocaleString('en')} NAND2`],
    ['Depth', counted(depth, 'gate')],
    [
      'Cells',
      `${gates.nand} NAND, ${gates.not} NOT, ${counted(gates.flipFlops, 'flip-flop')}, ${gates.latches} latch cells`,
    ],
  ]
  if (activity)
    rows.push([
      'Activity',
      `${formatNumber(activity.togglesPerCycle, 4)} toggles a cycle, over ${counted(activity.cycles, 'cycle')}`,
    ])
  const mapped = liberty && [
    "In the library's cells and units:",
    ...table([
      ['Area', formatNumber(liberty.area, 7)],
      ['Delay', `${formatNumber(liberty.delay, 4)} × ${liberty.timeUnit}`],
    ]),
  ]
  return [`${top}, in generic gates:`, ...table(rows), ...(mapped ?? [])]
}

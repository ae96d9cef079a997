import { counted } from '../../formats/wording.js'
import { type Design, type Recording, runDesign, simulate } from '../../hardware/index.js'
import { invalidArgument } from '../../runtime/arguments.js'
import { checkNotAnInput, checkWritable, writeUserFile } from '../files.js'
import { lineUp, type OutputOptions, printNote, printResult, table } from '../output.js'
import { type Report, withProgress } from '../progress.js'
import { type OwnCircuit, readSubject, type SubjectOptions } from './subject.js'

interface Options extends SubjectOptions, OutputOptions {
  readonly cycles?: number
  readonly signals?: string
  readonly vcd?: string
}

interface Simulated {
  readonly recording?: Recording
  readonly warnings: readonly string[]
  /** Reported only once the waveforms are written, as they are most needed then. */
  readonly failure?: string
  readonly json: object
  lines(): string[]
}

export async function simulateHardware(given: readonly string[], options: Options): Promise<void> {
  const { vcd, stimulus } = options
  if (vcd !== undefined) {
    checkNotAnInput(vcd, [...given, stimulus ?? []].flat())
    await checkWritable(vcd)
  }
  const subject = await readSubject(given, options)
  const { recording, warnings, failure, json, lines } = await withProgress((report) =>
    'name' in subject
      ? runWorkload(subject, options, report)
      : runStimulus(subject, options, report),
  )
  warnings.forEach(printNote)
  if (vcd !== undefined) await writeUserFile(vcd, recording?.toVcd() ?? '')
  if (failure) throw new Error(failure)
  printResult(options, json, lines)
}

const signalsOf = ({ signals }: Options) => signals?.split(',').map((name) => name.trim())

async function runWorkload(design: Design, options: Options, report: Report): Promise<Simulated> {
  if (options.vcd === undefined && (options.cycles ?? options.signals) !== undefined)
    throw invalidArgument(
      'With a design, --cycles and --signals say what goes into --vcd, and need it.',
    )
  const record =
    options.vcd === undefined ? undefined : { signals: signalsOf(options), cycles: options.cycles }
  const onStep = (step: string) => report(step, 0)
  const { circuit, recording, ...outcome } = await runDesign(design, {
    seed: options.seed,
    record,
    onStep,
  })
  const failed = outcome.checks.find(({ mismatches }) => mismatches > 0)
  const first = failed?.firstMismatch
  const failure =
    first &&
    `${failed.name}: ${failed.mismatches} of ${failed.compared} differ from the software. Number ${first.index} is ${first.circuit}, not ${first.expected}.`
  const lines = () => [
    `${design.title}: ${design.description}`,
    ...table([
      ['Cycles', outcome.cycles.toLocaleString('en')],
      ['Result', outcome.result],
      ...outcome.checks.map(
        ({ name, compared }) => [name, `all ${compared} match the software`] as const,
      ),
    ]),
  ]
  return {
    recording,
    warnings: circuit.warnings,
    json: { design: design.name, ...outcome },
    lines,
    failure,
  }
}

async function runStimulus(own: OwnCircuit, options: Options, report: Report): Promise<Simulated> {
  const circuit = await simulate(own.files, {
    ...own.source,
    onStep: (step) => report(step, 0),
  })
  const columns = Object.entries(own.columns)
  const cycles = options.cycles ?? columns[0]?.[1].length ?? 1
  const recording = circuit.record({ signals: signalsOf(options), cycles })
  for (const [name, value] of Object.entries(own.constants)) circuit.set(name, value)
  for (let cycle = 0; cycle < cycles; cycle++) {
    for (const [name, values] of columns)
      if (cycle < values.length) circuit.set(name, values[cycle])
    circuit.tick()
  }
  // As text, since JSON's numbers are exact only to 2^53.
  const values = recording.signals
    .filter(({ name }) => name !== circuit.clock)
    .map(({ name }) => [name, recording.values(name, 'after').map(String)] as const)
  const lines = () => {
    const rows = Array.from({ length: cycles }, (_, at) => [
      String(at + 1),
      ...values.map(([, cells]) => cells[at]),
    ])
    const heading = ['cycle', ...values.map(([name]) => name)]
    return [
      `${circuit.top}, after each rising edge of ${counted(cycles, 'cycle')}:`,
      ...lineUp([heading, ...rows], 0),
    ]
  }
  const json = { top: circuit.top, cycles, signals: Object.fromEntries(values) }
  return { recording, warnings: circuit.warnings, json, lines }
}

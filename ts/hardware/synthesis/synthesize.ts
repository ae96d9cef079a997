import { checkFlag, checkInteger, checkOptions, invalidArgument } from '../../runtime/arguments.js'
import { chooseClock } from '../clock.js'
import { unsupported } from '../errors.js'
import { portsOf } from '../ports.js'
import { parseNetlist } from '../yosys/netlist.js'
import { runYosys } from '../yosys/run.js'
import { readSource, SOURCE_OPTIONS, type SourceOptions, type Verilog } from '../yosys/source.js'
import { type Activity, measureActivity } from './activity.js'
import { flattenGates, type Gates, LEGALIZE_REGISTERS } from './gates.js'
import { type LibertyMapping, mapToLibrary, readLibrary } from './liberty.js'
import { readStimulus, type Stimulus } from './stimulus.js'

export interface SynthesisOptions extends SourceOptions {
  /** Operands on which to measure `activity`. */
  readonly stimulus?: Stimulus
  /** The first cycles of the stimulus, which fill a pipeline and are not counted. */
  readonly warmUpCycles?: number
  /** The text of a Liberty file with delay tables. */
  readonly liberty?: string
  /** Synthesizes each module once, alone and with little effort: far faster for repeated modules. */
  readonly hierarchical?: boolean
}

export interface GateCounts {
  readonly nand: number
  readonly not: number
  readonly flipFlops: number
  readonly latches: number
}

export interface Synthesis {
  readonly top: string
  /** The area, in two-input NAND gates. */
  readonly nand2: number
  /** Gates on the longest path between registers or ports. */
  readonly depth: number
  readonly gates: GateCounts
  readonly activity?: Activity
  readonly liberty?: LibertyMapping
  readonly warnings: readonly string[]
}

/** Transistors in static CMOS, over a NAND gate's four. */
const AREAS = { nand: 1, not: 0.5, flipFlops: 6, latches: 3, asynchronousInput: 1 }
const OPTIONS = [...SOURCE_OPTIONS, 'stimulus', 'warmUpCycles', 'liberty', 'hierarchical']
/** Yosys would recode a state machine as one-hot, which then starts in no state at all. */
const SYNTH = 'synth -noabc -nofsm'
/** ABC times one module at a time, so none may stay whole. */
const FLAT = [
  'setattr -mod -unset keep_hierarchy',
  'setattr -unset keep_hierarchy',
  `${SYNTH} -flatten`,
]

export async function synthesize(
  verilog: Verilog,
  options: SynthesisOptions = {},
): Promise<Synthesis> {
  checkOptions(options, OPTIONS, 'synthesize')
  const { clock, onStep } = options
  const isHierarchical = checkFlag(options.hierarchical, 'hierarchical')
  const stimulus = options.stimulus === undefined ? undefined : readStimulus(options.stimulus)
  const warmUpCycles = checkInteger(
    options.warmUpCycles ?? 0,
    'warmUpCycles',
    0,
    (stimulus?.cycles ?? 1) - 1,
  )
  const library = options.liberty === undefined ? undefined : readLibrary(options.liberty)
  if (library && isHierarchical)
    throw invalidArgument('Delays are measured across modules, so liberty excludes hierarchical.')
  const source = { ...readSource(verilog, options), commands: isHierarchical ? [SYNTH] : FLAT }

  const mapping = [
    LEGALIZE_REGISTERS,
    `abc -g NAND${isHierarchical ? ' -fast' : ''}`,
    'opt_clean -purge',
  ]
  const { result, warnings } = await runYosys(source, [...mapping, 'write_json'], onStep)
  const netlist = parseNetlist(result)
  const [gates, ports] = [flattenGates(netlist), portsOf(netlist.top)]
  // Only a stimulus needs a single clock, but a misnamed one is always a mistake.
  chooseClock([], ports, clock)
  if (library && gates.registers.some(({ isLatch }) => isLatch))
    throw unsupported("Latches can't be mapped to a Liberty file. Use flip-flops, or no library.")
  if (stimulus) onStep?.('Simulating the gates')
  return {
    top: netlist.topName,
    ...sizeOf(gates),
    ...(stimulus && {
      activity: measureActivity(gates, ports, stimulus, { clock, warmUpCycles }),
    }),
    ...(library && { liberty: await mapToLibrary(source, library, onStep) }),
    warnings,
  }
}

function sizeOf({
  order,
  left,
  right,
  registers,
  depth,
}: Gates): Pick<Synthesis, 'nand2' | 'depth' | 'gates'> {
  const not = order.reduce((count, net) => count + Number(left[net] === right[net]), 0)
  const latches = registers.filter(({ isLatch }) => isLatch).length
  const gates = { nand: order.length - not, not, flipFlops: registers.length - latches, latches }
  const asynchronousInput = registers.reduce(
    (count, { set, clear }) => count + Number(set > 0) + Number(clear > 0),
    0,
  )
  const nand2 = Object.entries({ ...gates, asynchronousInput }).reduce(
    (sum, [kind, count]) => sum + AREAS[kind as keyof typeof AREAS] * count,
    0,
  )
  return { nand2, depth, gates }
}

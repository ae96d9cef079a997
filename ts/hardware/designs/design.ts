import {
  checkChoice,
  checkInteger,
  checkOptions,
  describeType,
  invalidArgument,
} from '../../runtime/arguments.js'
import { hashOf } from '../../runtime/hash.js'
import { loadCore } from '../../runtime/load-core.js'
import { RTL_FILES } from '../generated/rtl.js'
import type { Circuit, RecordOptions } from '../simulator/circuit.js'
import type { Recording } from '../simulator/recording.js'
import { simulate } from '../simulator/simulate.js'
import { type Synthesis, type SynthesisOptions, synthesize } from '../synthesis/synthesize.js'
import type { SourceOptions } from '../yosys/source.js'
import { CATALOG, type DesignName, designNames, type Entry } from './catalog.js'
import type { Outcome } from './workload.js'

/** Plain data. To change a design, copy it with other `files` or `parameters`. */
export interface Design {
  readonly name: DesignName
  readonly title: string
  /** Of its workload. */
  readonly description: string
  readonly top: string
  /** The top module's file comes first. */
  readonly files: Readonly<Record<string, string>>
  readonly parameters: Readonly<Record<string, number>>
}

interface WorkloadOptions extends Pick<SourceOptions, 'onStep'> {
  /** Picks the keys and messages. By default 0. */
  readonly seed?: number
}

export interface DesignRunOptions extends WorkloadOptions {
  readonly record?: RecordOptions
}

export interface DesignRun extends Outcome {
  /** Whether every check passed. */
  readonly matches: boolean
  readonly circuit: Circuit
  readonly recording?: Recording
}

export interface DesignSynthesisOptions
  extends WorkloadOptions,
    Pick<SynthesisOptions, 'liberty'> {}

export function getDesign(name: DesignName): Design {
  const { title, description, top, parameters } = entryOf(name)
  const modules = new Set([top])
  for (const module of modules) {
    for (const [, used] of RTL_FILES[`${module}.sv`].matchAll(/^ +(\w+) [#\w]+ ?\(/gm)) {
      if (`${used}.sv` in RTL_FILES) modules.add(used)
    }
  }
  const files = Object.fromEntries(
    [...modules].map((module) => [`${module}.sv`, RTL_FILES[`${module}.sv`]]),
  )
  return { name, title, description, top, files, parameters: { ...parameters } }
}

/** Runs the design's cryptography on its circuit, and compares the results with the software's. */
export async function runDesign(
  design: Design,
  options: DesignRunOptions = {},
): Promise<DesignRun> {
  checkOptions(options, ['seed', 'record', 'onStep'], 'runDesign')
  const { circuit, run } = await prepare(design, options)
  const recording = options.record && circuit.record(options.record)
  const outcome = run()
  return {
    ...outcome,
    matches: outcome.checks.every(({ mismatches }) => mismatches === 0),
    circuit,
    recording,
  }
}

/** Synthesizes the design, and measures its activity on the operands of its own workload. */
export async function synthesizeDesign(
  design: Design,
  options: DesignSynthesisOptions = {},
): Promise<Synthesis> {
  checkOptions(options, ['seed', 'liberty', 'onStep'], 'synthesizeDesign')
  const { liberty, onStep } = options
  const { circuit, run } = await prepare(design, options)
  const { unit, pipeline, activityCycles } = entryOf(design.name)
  const { ports, clock } = unit ? await simulate(design.files, { top: unit.top }) : circuit
  const inputs = ports.filter(({ name, direction }) => direction === 'input' && name !== clock)
  const pathOf = (name: string) => (unit ? `${unit.instance}.${name}` : name)
  const marks = [unit?.busy ?? [], pipeline?.full ?? []].flat()
  const recording = circuit.record({
    signals: [...inputs.map(({ name }) => pathOf(name)), ...marks],
    cycles: activityCycles,
  })
  run()
  const busy = unit && recording.values(unit.busy)
  const operands = (name: string) =>
    recording.values(pathOf(name)).filter((_, at) => !busy || busy[at])
  return synthesize(design.files, {
    ...(unit ? { top: unit.top } : { top: design.top, parameters: design.parameters }),
    stimulus: Object.fromEntries(inputs.map(({ name }) => [name, operands(name)])),
    warmUpCycles: pipeline && Math.max(0, recording.values(pipeline.full).indexOf(1n)),
    hierarchical: pipeline !== undefined && liberty === undefined,
    liberty,
    onStep,
  })
}

function entryOf(name: DesignName): Entry {
  return CATALOG[checkChoice(name, 'The name of the design', designNames)]
}

async function prepare(
  design: Design,
  options: WorkloadOptions,
): Promise<{ circuit: Circuit; run(): Outcome }> {
  if (typeof design !== 'object' || design === null)
    throw invalidArgument(
      `The design must come from getDesign, and not be ${describeType(design)}.`,
    )
  const { name, files, top, parameters = {} } = design
  const { workload } = entryOf(name)
  const { onStep } = options
  const seed = checkInteger(options.seed ?? 0, 'seed', 0, Number.MAX_SAFE_INTEGER)
  const [core, circuit] = [await loadCore(), await simulate(files, { top, parameters, onStep })]
  const seedFor = (purpose: string) => hashOf(core, seed, purpose)
  const run = () => {
    onStep?.('Running the workload')
    return workload({ circuit, parameters, core, seedFor })
  }
  return { circuit, run }
}

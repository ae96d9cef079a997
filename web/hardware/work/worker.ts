// Yosys blocks its thread, and the simulator needs `new Function`, which the page's policy forbids.

import {
  type Design,
  runDesign,
  simulate,
  synthesizeDesign,
  VerilogError,
} from 'cipherloom/hardware'
import { exposeWithErrorFields } from '../../shared/expose.js'

export interface RunSettings {
  readonly seed: number
  /** By default, the ports. */
  readonly signals: readonly string[] | undefined
  readonly cycles: number
}

const onStep = (step: string) => postMessage({ step })

async function synthesize(design: Design, liberty?: string) {
  const { activity, ...synthesis } = await synthesizeDesign(design, { liberty, onStep })
  return { ...synthesis, activity: activity && { togglesPerCycle: activity.togglesPerCycle } }
}

async function run(design: Design, settings: RunSettings) {
  const { circuit, recording, ...outcome } = await runWithKnownSignals(design, settings)
  if (!recording) throw new Error('The run recorded nothing.')
  return {
    ...outcome,
    warnings: circuit.warnings,
    allCycles: circuit.cycles,
    allSignals: circuit.signals,
    recordedCycles: recording.cycles,
    traces: recording.signals.map(({ name, width }) => ({
      name,
      width,
      isClock: name === circuit.clock,
      values: recording.values(name),
    })),
    vcd: new Blob([recording.toVcd()], { type: 'text/plain' }),
  }
}

/** An edit can remove a signal that was chosen earlier, which shouldn't stop the run. */
async function runWithKnownSignals(design: Design, { seed, signals, cycles }: RunSettings) {
  const runWith = (names: RunSettings['signals']) =>
    runDesign(design, { seed, onStep, record: { signals: names, cycles } })
  try {
    return await runWith(signals)
  } catch (error) {
    if (!signals || error instanceof VerilogError) throw error
    const { files, top, parameters } = design
    const known = new Set((await simulate(files, { top, parameters, onStep })).signals)
    const left = signals.filter((name) => known.has(name))
    if (left.length === signals.length) throw error
    return runWith(left.length > 0 ? left : undefined)
  }
}

const tasks = { synthesize, run }

export type Tasks = typeof tasks
export type Figures = Awaited<ReturnType<typeof synthesize>>
export type Run = Awaited<ReturnType<typeof run>>
export type Trace = Run['traces'][number]

exposeWithErrorFields(tasks)

import { checkChoice, invalidArgument } from '../../runtime/arguments.js'
import { type Trace, writeVcd } from './vcd.js'

export interface Probe {
  readonly name: string
  readonly width: number
  read(): bigint
}

/** Waveforms. It fills as the circuit ticks, until it has the cycles that were asked for. */
export class Recording {
  readonly signals: readonly { readonly name: string; readonly width: number }[]
  readonly #top: string
  readonly #traces: (Probe & Trace & { samples: bigint[] })[]
  readonly #mostSamples: number
  #samples = 0

  /** @internal */
  constructor(top: string, probes: readonly Probe[], cycles: number) {
    this.signals = probes.map(({ name, width }) => ({ name, width }))
    this.#top = top
    this.#traces = probes.map((probe) => ({ ...probe, samples: [] }))
    this.#mostSamples = 2 * cycles
  }

  get cycles(): number {
    return this.#samples >> 1
  }

  /** The signal in each cycle: just before the rising edge, or with `'after'`, just after it. */
  values(name: string, edge: 'before' | 'after' = 'before'): bigint[] {
    checkChoice(edge, 'edge', ['before', 'after'])
    const trace = this.#traces.find((candidate) => candidate.name === name)
    if (!trace) throw invalidArgument(`The signal "${String(name)}" was not recorded.`)
    return trace.samples.filter((_, at) => at % 2 === Number(edge === 'after'))
  }

  /** For waveform viewers. A cycle is shown as 10 ns. */
  toVcd(): string {
    return writeVcd(this.#top, this.#traces)
  }

  /** @internal Returns whether there is room for more. */
  sample(): boolean {
    for (const { samples, read } of this.#traces) samples.push(read())
    return ++this.#samples < this.#mostSamples
  }
}

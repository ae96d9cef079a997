import { checkArray, checkInteger, checkOptions, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { checkPortValue, noSuchInput, type Port, portsOf } from '../ports.js'
import type { Netlist } from '../yosys/netlist.js'
import { type FlatCircuit, flatten } from './flatten.js'
import { Machine } from './machine.js'
import { type Probe, Recording } from './recording.js'
import { type Value, widthOf } from './signal.js'

export interface RecordOptions {
  /** By default, the ports. */
  readonly signals?: readonly string[]
  /** How many to keep, from now on. By default 1,000. */
  readonly cycles?: number
}

interface Input {
  readonly port: Port
  readonly value: Value
  /** Numbers from 0 to below this need no further check. */
  readonly limit: number
  /** The count of settlings when it was last set. */
  setAt: number
}

const DEFAULT_CYCLES = 1000
const MOST_RECORDED_WORDS = 10_000_000

/** A running design. Inputs, registers and memories start at 0, unless the Verilog says otherwise. */
export class Circuit {
  readonly top: string
  /** Undefined if the design has no registers and none was named. */
  readonly clock: string | undefined
  readonly ports: readonly Port[]
  readonly warnings: readonly string[]
  readonly #machine: Machine
  readonly #signals: FlatCircuit['signals']
  readonly #clockValue: Value | undefined
  readonly #inputs = new Map<string, Input>()
  readonly #probes = new Map<string, Probe>()
  readonly #recordings = new Set<Recording>()
  #isSettled = false
  #settlings = 0
  #cycles = 0

  /** @internal */
  constructor(netlist: Netlist, clock: string | undefined, warnings: readonly string[]) {
    const flat = flatten(netlist)
    this.top = netlist.topName
    this.ports = Object.freeze(portsOf(netlist.top))
    this.warnings = warnings
    this.#machine = new Machine(flat, this.ports, clock)
    this.#signals = flat.signals
    this.clock = this.#machine.clock
    for (const port of this.ports) {
      const value = flat.inputs.get(port.name)
      const limit = 2 ** Math.min(port.width, 53)
      if (port.name === this.clock) this.#clockValue = value
      else if (value) this.#inputs.set(port.name, { port, value, limit, setAt: -1 })
    }
  }

  /** The ticks so far. */
  get cycles(): number {
    return this.#cycles
  }

  /** Every name that `get` takes: ports and wires, with paths such as `unit.sum_q` for inner ones. */
  get signals(): string[] {
    return [...this.#signals.keys()]
  }

  /** A negative value is taken in two's complement. Inputs set together take effect together. */
  set(name: string, value: bigint | number): void {
    const input = this.#inputs.get(name)
    if (!input) throw noSuchInput(name, this.ports, this.clock)
    const isPlain =
      typeof value === 'number' && Number.isInteger(value) && value >= 0 && value < input.limit
    const bits = isPlain ? value : checkPortValue(value, input.port)
    // A pulse on an asynchronous reset counts, although nothing looked at it.
    if (input.setAt === this.#settlings && this.#machine.needsHighPhase) this.#settle()
    this.#machine.write(input.value, bits)
    input.setAt = this.#settlings
    this.#isSettled = false
  }

  /** The unsigned value now, with all logic settled. */
  get(name: string): bigint {
    const probe = this.#probe(name)
    this.#settle()
    return probe.read()
  }

  /** Each cycle is a rising edge of the clock, and then a falling one. */
  tick(cycles = 1): void {
    if (cycles !== 1) checkInteger(cycles, 'cycles', 0, Number.MAX_SAFE_INTEGER)
    const machine = this.#machine
    for (let left = cycles; left > 0; left--) {
      this.#sample()
      machine.rise()
      this.#isSettled = false
      this.#cycles++
      if (!machine.needsHighPhase && this.#recordings.size === 0) continue
      this.#setClock(1)
      this.#sample()
      machine.fall()
      this.#setClock(0)
      if (machine.needsHighPhase) this.#settle()
    }
  }

  record(options: RecordOptions = {}): Recording {
    checkOptions(options, ['signals', 'cycles'], 'record')
    const { signals = this.ports.map(({ name }) => name), cycles = DEFAULT_CYCLES } = options
    checkInteger(cycles, 'cycles', 1, Number.MAX_SAFE_INTEGER)
    checkArray(signals, 'signals')
    const probes = [...new Set(signals)].map((name) => this.#probe(name))
    const words = probes.reduce((sum, { width }) => sum + Math.ceil(width / 64), 0)
    if (words * cycles > MOST_RECORDED_WORDS) {
      throw new CipherloomError(
        'LIMIT_EXCEEDED',
        `These signals can be recorded for at most ${Math.floor(MOST_RECORDED_WORDS / words)} cycles. Record fewer of either.`,
      )
    }
    const recording = new Recording(this.top, probes, cycles)
    this.#recordings.add(recording)
    return recording
  }

  #probe(name: string): Probe {
    let probe = this.#probes.get(name)
    if (probe) return probe
    const signal = this.#signals.get(name)?.()
    if (!signal) {
      const ports = this.ports.map((port) => port.name).join(', ')
      throw invalidArgument(`There is no signal "${String(name)}". The ports are: ${ports}.`)
    }
    probe = { name, width: widthOf(signal), read: this.#machine.reader(signal) }
    this.#probes.set(name, probe)
    return probe
  }

  #settle(): void {
    if (this.#isSettled) return
    this.#machine.settle()
    this.#isSettled = true
    this.#settlings++
  }

  #sample(): void {
    this.#settle()
    if (this.#recordings.size === 0) return
    for (const recording of this.#recordings) {
      if (!recording.sample()) this.#recordings.delete(recording)
    }
  }

  #setClock(level: number): void {
    if (this.#clockValue) this.#machine.write(this.#clockValue, level)
    this.#isSettled = false
  }
}

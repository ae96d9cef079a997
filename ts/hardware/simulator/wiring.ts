// What drives each net of one module. All instances of the module share this.
import {
  type Bit,
  type Netlist,
  type NetlistCell,
  type NetlistModule,
  netsStartingHigh,
} from '../yosys/netlist.js'
import { gather, type Signal } from './signal.js'

/** A port of a cell or, with no cell, an input of the module. */
export interface Driver {
  readonly cell?: NetlistCell
  readonly port: string
}

/** The one output that a cell of Yosys's own may have. */
export function outputPortOf({ type, connections }: NetlistCell): string | undefined {
  return type.startsWith('$memrd') ? 'DATA' : ['Y', 'Q'].find((port) => connections[port])
}

export class Wiring {
  readonly module: NetlistModule
  readonly portBits: number
  readonly #drivers = new Map<Bit, { source: Driver; offset: number }>()
  readonly #signals = new Map<readonly Bit[], Signal<Driver>>()
  readonly #startingHigh: Set<Bit>

  constructor(module: NetlistModule, { modules }: Netlist) {
    this.module = module
    this.portBits = Object.values(module.ports).reduce((sum, { bits }) => sum + bits.length, 0)
    this.#startingHigh = netsStartingHigh(module)
    for (const [port, { direction, bits }] of Object.entries(module.ports)) {
      if (direction === 'input') this.#drive(bits, { port })
    }
    for (const cell of Object.values(module.cells)) {
      const ports = modules.get(cell.type)?.ports
      for (const [port, bits = []] of Object.entries(cell.connections)) {
        const isOutput = ports ? ports[port].direction === 'output' : port === outputPortOf(cell)
        if (isOutput) this.#drive(bits, { cell, port })
      }
    }
  }

  /** A net that nothing drives is 0. */
  signal(bits: readonly Bit[]): Signal<Driver> {
    const signal =
      this.#signals.get(bits) ??
      gather(bits.map((bit) => this.#drivers.get(bit) ?? (bit === '1' ? 1n : 0n)))
    this.#signals.set(bits, signal)
    return signal
  }

  initialValue(bits: readonly Bit[]): bigint {
    if (this.#startingHigh.size === 0) return 0n
    return bits.reduceRight<bigint>(
      (sum, bit) => 2n * sum + BigInt(this.#startingHigh.has(bit)),
      0n,
    )
  }

  /** The name in the source of a wire that has this net, if there is one. */
  nameOf(bit: Bit): string | undefined {
    const wires = Object.entries(this.module.netnames)
    return wires.find(([, { hide_name, bits }]) => !hide_name && bits.includes(bit))?.[0]
  }

  #drive(bits: readonly Bit[], source: Driver): void {
    bits.forEach((bit, offset) => {
      this.#drivers.set(bit, { source, offset })
    })
  }
}

// Expands a hierarchy into one list of cells. Yosys could, but it lists every bit of every
// instance, which is hundreds of megabytes for a 2048-bit multiplier.
import { CipherloomError } from '../../runtime/errors.js'
import { combinationalLoop } from '../errors.js'
import type { Bit, Netlist, NetlistCell, NetlistModule } from '../yosys/netlist.js'
import { type Run, type Signal, slice, type Value, whole } from './signal.js'
import { type Driver, outputPortOf, Wiring } from './wiring.js'

export interface Memory {
  readonly width: number
  readonly first: number
  readonly size: number
}

export interface Cell {
  readonly type: string
  readonly parameters: NetlistCell['parameters']
  readonly place: string | undefined
  readonly inputs: Readonly<Record<string, Signal>>
  readonly output: Value | undefined
  readonly initialValue: bigint
  readonly memory: Memory | undefined
  /** Of its output, for messages. */
  name(): string
}

export interface FlatCircuit {
  readonly cells: readonly Cell[]
  readonly valueCount: number
  readonly inputs: ReadonlyMap<string, Value>
  /** Every named wire, by its path from the top. */
  readonly signals: ReadonlyMap<string, () => Signal>
}

interface Instance {
  readonly path: string
  readonly wiring: Wiring
  readonly outer?: { readonly instance: Instance; readonly cell: NetlistCell }
  readonly children: Map<NetlistCell, Instance>
  readonly values: Map<NetlistCell, Value>
}

const MOST_VALUES = 1_000_000
/** Yosys's names for the variables of function calls, loops and unnamed blocks. */
const TEMPORARY = /\$func\$|\$(unnamed_block|fordecl_block|for_loop|genfordecl_block)\$\d/

export const numberParameter = ({ parameters }: Cell, name: string): number =>
  Number.parseInt(parameters[name] ?? '0', 2)

export function flatten(netlist: Netlist): FlatCircuit {
  const wirings = new Map<NetlistModule, Wiring>()
  const instances: Instance[] = []
  let valueCount = 0
  const newValue = (width: number): Value => ({ id: valueCount++, width })

  function instantiate(module: NetlistModule, path: string, outer?: Instance['outer']): Instance {
    const wiring = wirings.get(module) ?? new Wiring(module, netlist)
    wirings.set(module, wiring)
    const instance: Instance = { path, wiring, outer, children: new Map(), values: new Map() }
    if (instances.push(instance) + valueCount > MOST_VALUES)
      throw new CipherloomError(
        'LIMIT_EXCEEDED',
        'The design is over the limit of a million cells.',
      )
    for (const [name, cell] of Object.entries(module.cells)) {
      const child = netlist.modules.get(cell.type)
      const output = cell.connections[outputPortOf(cell) ?? '']
      if (child)
        instance.children.set(cell, instantiate(child, `${path}${name}.`, { instance, cell }))
      else if (output) instance.values.set(cell, newValue(output.length))
    }
    return instance
  }

  const inputs = new Map(
    Object.entries(netlist.top.ports)
      .filter(([, { direction }]) => direction === 'input')
      .map(([name, { bits }]) => [name, newValue(bits.length)]),
  )
  instantiate(netlist.top, '')

  /** A wire that passes more ports than there are must be going in a circle. */
  const mostHops = instances.reduce((sum, { wiring }) => sum + wiring.portBits, 0)

  /** Follows runs through ports, up and down, to the values behind them. */
  function trace(start: Instance, local: Signal<Driver>): Signal {
    const traced: Run[] = []
    const pending = local.map((run) => ({ instance: start, run, hops: 0 })).reverse()
    for (let item = pending.pop(); item; item = pending.pop()) {
      const { instance, run, hops } = item
      const { source } = run
      if (typeof source === 'bigint') {
        traced.push({ ...run, source })
        continue
      }
      const { cell, port } = source
      const child = cell && instance.children.get(cell)
      const next = child ?? (cell ? undefined : instance.outer?.instance)
      if (!next) {
        const value = cell ? instance.values.get(cell) : inputs.get(port)
        traced.push({ ...run, source: value as Value })
        continue
      }
      const inner = child ?? instance
      if (hops > mostHops)
        throw combinationalLoop(inner.path + port, inner.outer?.cell.attributes.src)
      const bits = child
        ? child.wiring.module.ports[port].bits
        : instance.outer?.cell.connections[port]
      const part = slice(next.wiring.signal(bits ?? []), run.offset, run.repeats ? 1 : run.width)
      const runs = run.repeats ? [{ ...part[0], width: run.width, repeats: true }] : part
      for (const run of runs.toReversed()) pending.push({ instance: next, run, hops: hops + 1 })
    }
    return traced
  }

  const resolve = (instance: Instance, bits: readonly Bit[]) =>
    trace(instance, instance.wiring.signal(bits))
  const signals = new Map<string, () => Signal>()
  for (const instance of instances) {
    for (const [name, { hide_name, bits }] of Object.entries(instance.wiring.module.netnames)) {
      if (hide_name || TEMPORARY.test(name)) continue
      signals.set(instance.path + name, () => resolve(instance, bits))
    }
  }
  for (const [name, value] of inputs) signals.set(name, () => whole(value, value.width))
  const cells = instances.flatMap((instance) =>
    cellsOf(instance, (bits) => resolve(instance, bits)),
  )
  return { cells, valueCount, inputs, signals }
}

const unescaped = (name: string) => name.replace(/^\\/, '')

function cellsOf(instance: Instance, resolve: (bits: readonly Bit[]) => Signal): Cell[] {
  const { wiring, path } = instance
  const memories = new Map(
    Object.entries(wiring.module.memories ?? {}).map(([name, { width, start_offset, size }]) => [
      unescaped(name),
      { width, first: start_offset, size },
    ]),
  )
  return Object.values(wiring.module.cells)
    .filter((cell) => !instance.children.has(cell))
    .map((cell) => {
      const { [outputPortOf(cell) ?? '']: outputBits = [], ...inputs } = cell.connections
      return {
        type: cell.type,
        parameters: cell.parameters,
        place: cell.attributes.src,
        inputs: Object.fromEntries(
          Object.entries(inputs).map(([port, bits = []]) => [port, resolve(bits)]),
        ),
        output: instance.values.get(cell),
        initialValue: wiring.initialValue(outputBits),
        memory: memories.get(unescaped(cell.parameters.MEMID ?? '')),
        name: () => path + (wiring.nameOf(outputBits[0]) ?? cell.type),
      }
    })
}

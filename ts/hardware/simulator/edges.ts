// Follows the clock to the registers and memories.
import { unsupported } from '../errors.js'
import { type Cell, numberParameter } from './flatten.js'
import { constantOf, type Signal, type Value } from './signal.js'

export interface Edge {
  /** What the clock comes from, before any inverters. */
  readonly source: Value
  readonly isRising: boolean
}

/** Undefined for a cell that has no clock, or a constant one. */
export function edgeOf(cell: Cell, makers: ReadonlyMap<Value | undefined, Cell>): Edge | undefined {
  let isRising = numberParameter(cell, 'CLK_POLARITY') > 0
  let clock: Signal | undefined = cell.inputs.CLK
  // The count only ends a ring of inverters.
  for (let hops = 0; clock && constantOf(clock) === undefined; hops++) {
    const source = clock[0].source as Value
    const maker = makers.get(source)
    const inverts = maker?.type === '$not' || maker?.type === '$logic_not'
    if (
      !inverts ||
      numberParameter(maker, 'A_WIDTH') > 1 ||
      clock[0].offset > 0 ||
      hops > makers.size
    )
      return { source, isRising }
    isRising = !isRising
    clock = maker.inputs.A
  }
  return undefined
}

/** Sampling the clock at its own edge is a race, which simulators and gates decide differently. */
export function checkClockIsNotData(
  clock: Value | undefined,
  logic: readonly Cell[],
  clocked: readonly Cell[],
): void {
  if (!clock) return
  const readers = new Map<Value | bigint, Cell[]>()
  for (const cell of logic) {
    for (const { source } of Object.values(cell.inputs).flat()) {
      if (!readers.get(source)?.push(cell)) readers.set(source, [cell])
    }
  }
  const reached = new Set<Value | bigint>([clock])
  for (const value of reached) {
    for (const { output } of readers.get(value) ?? []) reached.add(output as Value)
  }
  for (const { inputs, place } of clocked) {
    const sampled = ['D', 'ADDR', 'DATA', 'EN'].flatMap((port) => inputs[port] ?? [])
    if (sampled.some(({ source }) => reached.has(source)))
      throw unsupported('A register that takes the clock as data is not supported.', place)
  }
}

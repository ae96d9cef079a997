import { checkArray, invalidArgument } from '../../runtime/arguments.js'
import { checkPortValue, noSuchInput, type Port } from '../ports.js'
import { entriesOf } from '../yosys/source.js'

/** For each input, its value in every cycle, or one value for all. Inputs left out are 0. */
export type Stimulus = Readonly<Record<string, ArrayLike<bigint | number> | bigint | number>>

export interface Columns {
  readonly cycles: number
  /** A column of one value holds for every cycle. */
  readonly values: ReadonlyMap<string, readonly unknown[]>
}

/** The checks that need no ports, so that they can come before a long synthesis. */
export function readStimulus(stimulus: Stimulus): Columns {
  const lengths = new Set<number>()
  const values = new Map(
    entriesOf(stimulus, 'stimulus').map(([name, given]) => {
      if (typeof given !== 'object') return [name, [given]]
      const column = Array.from(checkArray(given, `stimulus.${name}`))
      lengths.add(column.length)
      return [name, column]
    }),
  )
  const [cycles = 0] = lengths
  if (lengths.size !== 1 || cycles === 0)
    throw invalidArgument('The stimulus needs arrays of one length, with a value for each cycle.')
  return { cycles, values }
}

export function fitStimulus(
  { values }: Columns,
  ports: readonly Port[],
  clock?: string,
): [string, bigint[]][] {
  return [...values].map(([name, column]) => {
    const port = ports.find((candidate) => candidate.name === name)
    if (port?.direction !== 'input' || name === clock) throw noSuchInput(name, ports, clock)
    return [name, column.map((value) => checkPortValue(value, port))]
  })
}

// The pass over the table, which is most of a lookup's work. It needs no keys.
import { type Choice, type Selector, SelectorCircuit } from '../../schemes/gsw/selector-circuit.js'
import type { SelectorScheme } from '../../schemes/gsw/selector-scheme.js'
import type { Pair } from '../../schemes/rlwe/ring.js'
import { groupsOf, offsetOf, type Shape } from './shape.js'

/** A host keeps one for its whole life. */
export interface Table {
  readonly scheme: SelectorScheme
  readonly shape: Shape
  readonly coefficients: Int16Array
}

/** Laid out as in the core. */
export interface ExpandedQuery {
  /** A ciphertext for each place in a group. */
  readonly choice: Int32Array
  /** The GSW matrix of each bit of the group's number, lowest first. */
  readonly bits: readonly Int32Array[]
}

/** The 2^level groups of one part from `first` on, or those that exist. 2^level divides `first`. */
export interface Subtree {
  readonly part: number
  readonly first: number
  readonly level: number
}

/** For each subtree, the polynomial that the choice and the lowest `level` bits select. */
export function scan(table: Table, query: ExpandedQuery, subtrees: readonly Subtree[]): Pair[] {
  const groups = groupsOf(table.shape)
  return SelectorCircuit.run(table.scheme, undefined, (circuit) => {
    const choice = circuit.restore<Choice>(query.choice)
    const bits = query.bits.map((bit) => circuit.restore<Selector>(bit))
    // Going depth first needs only a register for each level.
    const registers = Array.from({ length: bits.length + 1 }, () => circuit.register())

    const reduce = (part: number, first: number, level: number, register: number): void => {
      const out = registers[register]
      if (level === 0) {
        circuit.weigh(out, choice, groupOf(table, first, part))
        return
      }
      const middle = first + 2 ** (level - 1)
      reduce(part, first, level - 1, register)
      if (middle >= groups) return
      reduce(part, middle, level - 1, register + 1)
      circuit.select(out, bits[level - 1], out, registers[register + 1])
    }
    return subtrees.map(({ part, first, level }) => {
      reduce(part, first, level, 0)
      return circuit.toPair(registers[0])
    })
  })
}

function groupOf({ shape, coefficients }: Table, group: number, part: number): Int16Array {
  const first = group * shape.choices
  const end = Math.min(first + shape.choices, shape.buckets)
  return coefficients.subarray(offsetOf(shape, first, part) / 2, offsetOf(shape, end, part) / 2)
}

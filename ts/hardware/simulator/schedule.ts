// Orders combinational cells so that each runs after those that it reads.
import { combinationalLoop } from '../errors.js'
import { orderComponents } from './components.js'
import { slotOf } from './expressions.js'
import type { Cell } from './flatten.js'
import { type Signal, slice, type Value, widthOf } from './signal.js'

/** Bit i of the output depends on bit i of A and B alone, or on that and the lower ones. */
const BITWISE = ['$not', '$and', '$or', '$xor', '$xnor', '$mux', '$pmux']
const CARRYING = ['$neg', '$add', '$sub', '$mul']

type Computing = Cell & { readonly output: Value }

export function settleStatements(
  cells: readonly Cell[],
  expressionOf: (cell: Cell) => string,
): string[] {
  const expressions = new Map(cells.map((cell) => [cell, expressionOf(cell)]))
  const makers = new Map(cells.map((cell) => [cell.output as Value | bigint, cell as Computing]))
  const readBy = (cell: Computing) =>
    Object.values(cell.inputs).flatMap((signal) =>
      signal.flatMap(({ source }) => makers.get(source) ?? []),
    )
  return orderComponents(makers.values(), readBy).map(({ members, isCyclic }) => {
    if (!isCyclic) return `${slotOf(members[0].output)}=${expressions.get(members[0])}`
    // A vector may feed its own higher bits, as a chain of carries does. That comes to rest.
    checkBitsAreAcyclic(members)
    const updates = members.map((cell) => {
      const slot = slotOf(cell.output)
      return `t=${slot};${slot}=${expressions.get(cell)};if(t!==${slot})again=true`
    })
    return `for(let t,again=true;again;){again=false;${updates.join(';')}}`
  })
}

interface BitNode {
  readonly cell: Computing
  /** -1 stands for what all bits of the cell depend on. */
  readonly bit: number
}

function checkBitsAreAcyclic(cells: readonly Computing[]): void {
  const nodes = new Map<Value | bigint, BitNode[]>(
    cells.map((cell) => [
      cell.output,
      Array.from({ length: cell.output.width + 1 }, (_, at) => ({ cell, bit: at - 1 })),
    ]),
  )
  const nodesOf = (signal: Signal) =>
    signal.flatMap(
      ({ source, offset, width, repeats }) =>
        nodes.get(source)?.slice(offset + 1, offset + 1 + (repeats ? 1 : width)) ?? [],
    )
  const dependenciesOf = ({ cell, bit }: BitNode): BitNode[] => {
    const { type, inputs, output, parameters } = cell
    const isByBit = BITWISE.includes(type) || CARRYING.includes(type)
    if (bit < 0) return nodesOf(isByBit ? (inputs.S ?? []) : Object.values(inputs).flat())
    const own = nodes.get(output) ?? []
    if (!isByBit) return [own[0]]
    const operands = (['A', 'B'] as const).flatMap((port) => {
      const signal = inputs[port] ?? []
      const width = widthOf(signal)
      if (bit >= width)
        return parameters[`${port}_SIGNED`]?.includes('1') ? slice(signal, width - 1, 1) : []
      const choices = type === '$pmux' ? width / output.width : 1
      return Array.from({ length: choices }, (_, at) =>
        slice(signal, at * output.width + bit, 1),
      ).flat()
    })
    return [own[CARRYING.includes(type) ? bit : 0], ...nodesOf(operands)]
  }
  const loop = orderComponents([...nodes.values()].flat(), dependenciesOf).find(
    ({ isCyclic }) => isCyclic,
  )
  if (!loop) return
  const members = [...new Set(loop.members.map(({ cell }) => cell))]
  const named = members.find((cell) => !cell.name().includes('$')) ?? members[0]
  throw combinationalLoop(named.name(), named.place)
}

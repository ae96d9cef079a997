// A synthesized hierarchy as flat arrays, which hold the millions of gates of a large multiplier.
import { CipherloomError } from '../../runtime/errors.js'
import { combinationalLoop, unsupportedCell } from '../errors.js'
import { type Bit, type Netlist, type NetlistModule, netsStartingHigh } from '../yosys/netlist.js'

/** Fields are nets. A latch is open while its clock is high. */
export interface Register {
  readonly isLatch: boolean
  readonly startsHigh: boolean
  readonly d: number
  readonly q: number
  readonly clock: number
  readonly set: number
  readonly clear: number
}

/** Nets 0 and 1 are those constants. An inverter is a NAND gate with its inputs joined. */
export interface Gates {
  /** The inputs of the gate that drives each net, or NONE. */
  readonly left: Int32Array
  readonly right: Int32Array
  /** The nets that gates drive, each after those that it reads. */
  readonly order: Int32Array
  /** Gates on the longest path between registers or ports. */
  readonly depth: number
  readonly registers: readonly Register[]
  readonly ports: ReadonlyMap<string, readonly number[]>
}

const NONE = -1
/** In `right`: this net is another name for `left`, across a port. */
const ALIAS = -2
const MOST_NETS = 2 ** 26
const REGISTER_CELLS = ['$_DFF_P_', '$_DFFSR_PPP_', '$_DLATCH_P_']

export const LEGALIZE_REGISTERS = `dfflegalize ${REGISTER_CELLS.map((cell) => `-cell ${cell} 01`).join(' ')}`

export function flattenGates({ top, modules }: Netlist): Gates {
  const layouts = new Map<NetlistModule, { own: number; total: number; startingHigh: Set<Bit> }>()
  function layoutOf(module: NetlistModule) {
    let layout = layouts.get(module)
    if (layout) return layout
    const bits = Object.values(module.netnames).flatMap((wire) => wire.bits)
    const own =
      1 +
      bits.reduce<number>((most, bit) => (typeof bit === 'number' ? Math.max(most, bit) : most), 1)
    const children = Object.values(module.cells).flatMap(({ type }) => modules.get(type) ?? [])
    const total: number = children.reduce((sum, child) => sum + layoutOf(child).total, own)
    layout = { own, total, startingHigh: netsStartingHigh(module) }
    layouts.set(module, layout)
    return layout
  }
  const { total } = layoutOf(top)
  if (total > MOST_NETS)
    throw new CipherloomError('LIMIT_EXCEEDED', 'The design is over the limit of 2^26 nets.')
  const [left, right] = [0, 1].map(() => new Int32Array(total).fill(NONE))
  const registers: Register[] = []
  const drive = (net: number, first: number, second: number) => {
    if (net < 2) return
    left[net] = first
    right[net] = second
  }

  function place(module: NetlistModule, base: number): void {
    const { own, startingHigh } = layoutOf(module)
    let nextBase = base + own
    for (const { type, connections, attributes } of Object.values(module.cells)) {
      const pin = (name: string, at = 0) => netOf(connections[name]?.[at], base)
      const child = modules.get(type)
      if (child) {
        for (const [name, { direction, bits }] of Object.entries(child.ports)) {
          bits.forEach((bit, at) => {
            if (direction === 'input') drive(netOf(bit, nextBase), pin(name, at), ALIAS)
            else drive(pin(name, at), netOf(bit, nextBase), ALIAS)
          })
        }
        place(child, nextBase)
        nextBase += layoutOf(child).total
      } else if (type === '$_NAND_') drive(pin('Y'), pin('A'), pin('B'))
      else if (type === '$_NOT_') drive(pin('Y'), pin('A'), pin('A'))
      else if (REGISTER_CELLS.includes(type)) {
        const isLatch = type === '$_DLATCH_P_'
        const startsHigh = startingHigh.has(connections.Q?.[0] ?? '0')
        const clock = pin(isLatch ? 'E' : 'C')
        registers.push({
          isLatch,
          startsHigh,
          d: pin('D'),
          q: pin('Q'),
          clock,
          set: pin('S'),
          clear: pin('R'),
        })
      } else if (type !== '$scopeinfo') throw unsupportedCell(type, attributes.src)
    }
  }
  place(top, 0)

  const resolve = (start: number) => {
    let net = start
    for (let hops = 0; right[net] === ALIAS; hops++) {
      if (hops > total) throw combinationalLoop('ports')
      net = left[net]
    }
    return net
  }
  for (let net = 0; net < total; net++) {
    if (right[net] >= 0) drive(net, resolve(left[net]), resolve(right[net]))
  }
  return {
    left,
    right,
    ...sortGates(left, right),
    registers: registers.map((register) => {
      const [d, clock, set, clear] = [register.d, register.clock, register.set, register.clear].map(
        resolve,
      )
      return { ...register, d, clock, set, clear }
    }),
    ports: new Map(
      Object.entries(top.ports).map(([name, { bits }]) => [
        name,
        bits.map((bit) => resolve(netOf(bit, 0))),
      ]),
    ),
  }
}

function netOf(bit: Bit | undefined, base: number): number {
  return typeof bit === 'number' ? base + bit : Number(bit === '1')
}

function sortGates(left: Int32Array, right: Int32Array): Pick<Gates, 'order' | 'depth'> {
  const [UNSEEN, OPEN] = [-1, -2]
  const levels = right.map((input) => (input >= 0 ? UNSEEN : 0))
  const order = new Int32Array(levels.reduce((gates, level) => gates + Number(level === UNSEEN), 0))
  let [sorted, depth] = [0, 0]
  const path: number[] = []
  for (let root = 0; root < levels.length; root++) {
    if (levels[root] === UNSEEN) path.push(root)
    while (path.length > 0) {
      const net = path[path.length - 1]
      levels[net] = OPEN
      const input = levels[left[net]] < 0 ? left[net] : right[net]
      if (levels[input] === OPEN) throw combinationalLoop('the gates')
      if (levels[input] === UNSEEN) path.push(input)
      else {
        levels[net] = 1 + Math.max(levels[left[net]], levels[right[net]])
        depth = Math.max(depth, levels[net])
        order[sorted++] = net
        path.pop()
      }
    }
  }
  return { order, depth }
}

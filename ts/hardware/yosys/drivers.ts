// Finds wires with two drivers, high impedance and miswired interfaces. This reads Yosys's own text
// format, since JSON merges connected wires, which hides all but one of two constant drivers.
import { unsupported, VerilogError } from '../errors.js'

interface Wire {
  readonly name: string
  readonly width: number
  readonly isOutput: boolean
  readonly place: string | undefined
  /** From the first bit to one past the last. */
  readonly driven: [number, number][]
}

/** Of a cell's port or, with no `cellType`, an assignment. */
interface Connection {
  readonly cellType: string | undefined
  readonly place: string | undefined
  readonly text: string
}

interface Module {
  readonly wires: Map<string, Wire>
  readonly connections: Connection[]
  /** Whether Yosys made up an interface for a port, as it does for one connected by position. */
  lacksInterface?: boolean
}

const HIGH_IMPEDANCE = / \d+'[01x-]*z/
/** A wire's name, with all of its bits, one, or a range. */
const PART = /([\\$]\S+)(?: \[(\d+)(?::(\d+))?\])?/g
const FIRST_SIGNAL = /^(?:\{.*? \}|\S+(?: \[[\d:]+\])?)/

export function checkDrivers(dump: string): void {
  const modules = readModules(dump)
  for (const { wires, connections } of modules.values()) {
    for (const connection of connections) {
      const parts = [...drivenBy(connection, modules).matchAll(PART)]
      if (HIGH_IMPEDANCE.test(connection.text)) {
        const place = connection.place ?? wires.get(parts[0]?.[1])?.place
        throw unsupported('A tri-state value (z) is not supported. Use a multiplexer.', place)
      }
      for (const [, name, high, low = high] of parts) {
        const wire = wires.get(name)
        wire?.driven.push(high ? [Number(low), Number(high) + 1] : [0, wire.width])
      }
    }
    for (const { name, driven, place } of wires.values()) {
      driven.sort(([x], [y]) => x - y)
      if (driven.some(([first], at) => at > 0 && first < driven[at - 1][1]))
        throw new VerilogError('INVALID_FILE', `${name} has more than one driver.`, place)
    }
  }
}

function drivenBy(
  { cellType, place, text }: Connection,
  modules: ReadonlyMap<string, Module>,
): string {
  if (cellType === undefined) return FIRST_SIGNAL.exec(text)?.[0] ?? ''
  const [port] = text.split(' ', 1)
  const child = modules.get(cellType)
  if (child && (child.lacksInterface || !child.wires.has(port))) throw miswiredInterface(place)
  const isOutput = child ? child.wires.get(port)?.isOutput : port === '\\Y' || port === '\\Q'
  return isOutput ? text.slice(port.length) : ''
}

function miswiredInterface(place: string | undefined): VerilogError {
  const advice = 'Connect it by name, as .port(instance), to a port that names a modport.'
  return unsupported(`This use of an interface is not supported. ${advice}`, place)
}

function readModules(dump: string): Map<string, Module> {
  const modules = new Map<string, Module>()
  let module: Module = { wires: new Map(), connections: [] }
  let place: string | undefined
  let cell: { cellType?: string; place?: string } = {}
  for (const [, keyword, text] of dump.matchAll(/^ *(\w+) ?(.*)/gm)) {
    if (keyword === 'attribute') {
      place = /^\\src "(.*)"/.exec(text)?.[1] ?? place
      continue
    }
    if (keyword === 'module') {
      module = { wires: new Map(), connections: [] }
      modules.set(text, module)
    } else if (keyword === 'wire') {
      const id = text.slice(text.lastIndexOf(' ') + 1)
      const width = Number(/^width (\d+)/.exec(text)?.[1] ?? 1)
      const direction = /(?:^| )(input|output) \d/.exec(text)?.[1]
      module.wires.set(id, {
        name: id.replace(/^\\/, ''),
        width,
        isOutput: direction === 'output',
        place,
        driven: direction === 'input' ? [[0, width]] : [],
      })
    } else if (keyword === 'cell') {
      cell = { cellType: text.split(' ')[0], place }
      module.lacksInterface ||= text.endsWith('_inst_from_top_dummy')
    } else if (keyword === 'end') cell = {}
    else if (keyword === 'connect')
      module.connections.push({ cellType: cell.cellType, place: cell.place, text })
    place = undefined
  }
  return modules
}

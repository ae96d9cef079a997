import { describeType, invalidArgument } from '../runtime/arguments.js'
import { CipherloomError } from '../runtime/errors.js'
import type { NetlistModule } from './yosys/netlist.js'

export interface Port {
  readonly name: string
  readonly direction: 'input' | 'output'
  readonly width: number
}

export function portsOf({ ports }: NetlistModule): Port[] {
  return Object.entries(ports).map(([name, { direction, bits }]) =>
    Object.freeze({ name, direction: direction as Port['direction'], width: bits.length }),
  )
}

/** A value that fits the port, as it is or in two's complement. The result is unsigned. */
export function checkPortValue(value: unknown, { name, width }: Port): bigint {
  if (typeof value !== 'bigint' && !Number.isSafeInteger(value)) {
    const given = Number.isInteger(value) ? 'a number beyond 2^53' : describeType(value)
    throw new CipherloomError('NOT_A_NUMBER', `${name} takes a bigint or an integer, not ${given}.`)
  }
  const integer = BigInt(value as bigint | number)
  const unsigned = BigInt.asUintN(width, integer)
  if (unsigned === integer || BigInt.asIntN(width, integer) === integer) return unsigned
  throw new CipherloomError('OUT_OF_RANGE', `The value does not fit the ${width} bits of ${name}.`)
}

export function noSuchInput(
  name: unknown,
  ports: readonly Port[],
  clock?: string,
): CipherloomError {
  if (clock !== undefined && name === clock)
    return invalidArgument(`${clock} is the clock, which each cycle drives itself.`)
  const inputs = ports.filter((port) => port.direction === 'input' && port.name !== clock)
  const listed = inputs.map((port) => port.name).join(', ') || 'none'
  return invalidArgument(`There is no input "${String(name)}". The inputs are: ${listed}.`)
}

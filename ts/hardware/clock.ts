// Both simulators take one clock, which may be inverted on its way to a register.
import { invalidArgument } from '../runtime/arguments.js'
import { unsupported } from './errors.js'
import type { Port } from './ports.js'

export interface ClockUse {
  /** Undefined if logic or a register makes this clock. */
  readonly input: string | undefined
  readonly place?: string
}

export function chooseClock(
  uses: Iterable<ClockUse>,
  ports: readonly Port[],
  named: string | undefined,
): string | undefined {
  const isBit = (name: string) =>
    ports.some((port) => port.name === name && port.direction === 'input' && port.width === 1)
  if (named !== undefined && !isBit(named))
    throw invalidArgument(`The clock "${named}" is not a one-bit input of the top module.`)
  let clock = named
  for (const { input, place } of uses) {
    if (input === undefined || !isBit(input)) {
      const advice = 'Clock every register from a one-bit input, and use an enable.'
      throw unsupported(`A gated or derived clock is not supported. ${advice}`, place)
    }
    clock ??= input
    if (input !== clock)
      throw unsupported(`A second clock is not supported: there are ${clock} and ${input}.`, place)
  }
  return clock
}

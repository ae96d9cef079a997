// Flip-flops and latches. Each computes into a spare slot first, so that all change at once.
import { anyOf, domainFor, slotOf } from './expressions.js'
import { type Cell, numberParameter } from './flatten.js'
import type { Value } from './signal.js'

export const REGISTER_TYPES = ['$dff', '$adff', '$aldff', '$dffsr', '$dlatch']

export class Registers {
  readonly #firstSpare: number

  constructor(firstSpare: number) {
    this.#firstSpare = firstSpare
  }

  /** What one edge of the clock does. `between` still sees the old values. */
  clock(cells: readonly Cell[], between: readonly string[]): string[] {
    const next = (cell: Cell) =>
      overridden(cell, domainFor(outputOf(cell).width).bits(cell.inputs.D))
    return [
      ...cells.map((cell) => `${this.#spare(cell)}=${next(cell)}`),
      ...between,
      ...cells.map((cell) => `${slotOf(outputOf(cell))}=${this.#spare(cell)}`),
    ]
  }

  /** Applies active resets and open latches, and sets `changed` if that made a difference. */
  override(cells: readonly Cell[]): string[] {
    const slots = cells.map((cell) => [slotOf(outputOf(cell)), this.#spare(cell)])
    return [
      ...slots.map(([slot, spare], at) => `${spare}=${overridden(cells[at], slot)}`),
      ...slots.map(([slot, spare]) => `if(${slot}!==${spare}){${slot}=${spare};changed=true}`),
    ]
  }

  #spare(cell: Cell): string {
    const { id, width } = outputOf(cell)
    return slotOf({ id: this.#firstSpare + id, width })
  }
}

const outputOf = ({ output }: Cell): Value => output as Value

function overridden(cell: Cell, otherwise: string): string {
  const { type, inputs, parameters } = cell
  const { width } = outputOf(cell)
  const domain = domainFor(width)
  const isHigh = (port: string) => numberParameter(cell, `${port}_POLARITY`) > 0
  const when = (port: string, value: string) =>
    `${isHigh(port) ? '' : '!'}${anyOf(inputs[port])}?${value}:${otherwise}`
  const active = (port: string) => `${isHigh(port) ? '' : '~'}${domain.bits(inputs[port])}`
  switch (type) {
    case '$adff':
      return when(
        'ARST',
        domain.literal(BigInt(`0b${parameters.ARST_VALUE?.replace(/[xz]/g, '0')}`)),
      )
    case '$aldff':
      return when('ALOAD', domain.bits(inputs.AD))
    case '$dlatch':
      return when('EN', domain.bits(inputs.D))
    case '$dffsr':
      return domain.wrap(`(${otherwise}|${active('SET')})&~${active('CLR')}`, width)
    default:
      return otherwise
  }
}

// JavaScript source that reads and writes signals. Values of up to 32 bits are kept in the
// Int32Array `n`, and wider ones as unsigned bigints in `w`. Only numbers go into this source,
// never a name from the Verilog.
import { constantOf, type Run, type Signal, type Value, widthOf } from './signal.js'

export const NARROW_BITS = 32

/** One of the two kinds of arithmetic. */
export interface Domain {
  readonly isWide: boolean
  literal(value: bigint | number): string
  /** The signal's bits. In narrow arithmetic, 32 of them may make a negative number. */
  bits(signal: Signal): string
  /** The exact integer that they stand for. */
  integer(signal: Signal, isSigned?: boolean): string
  /** The low bits of an integer, as `bits` gives them. */
  wrap(integer: string, width: number): string
}

export const NARROW: Domain = {
  isWide: false,
  literal: (value) => `(${BigInt.asIntN(NARROW_BITS, BigInt(value))})`,
  bits: (signal) => join(NARROW, signal, narrowRun),
  integer(signal, isSigned) {
    const spare = NARROW_BITS - widthOf(signal)
    if (isSigned) return `(${NARROW.bits(signal)}<<${spare}>>${spare})`
    return spare > 0 ? NARROW.bits(signal) : `(${NARROW.bits(signal)}>>>0)`
  },
  wrap: (integer, width) => `((${integer})&${(2 ** width - 1) | 0})`,
}

export const WIDE: Domain = {
  isWide: true,
  literal: (value) => (value < 0 ? `(${value}n)` : `0x${value.toString(16)}n`),
  bits: (signal) => join(WIDE, signal, wideRun),
  integer: (signal, isSigned) =>
    isSigned ? `BigInt.asIntN(${widthOf(signal)},${WIDE.bits(signal)})` : WIDE.bits(signal),
  wrap: (integer, width) => `BigInt.asUintN(${width},${integer})`,
}

export const domainFor = (...widths: number[]): Domain =>
  widths.some((width) => width > NARROW_BITS) ? WIDE : NARROW

export const slotOf = ({ id, width }: Value): string => `${width > NARROW_BITS ? 'w' : 'n'}[${id}]`

/** True if any bit is set. */
export const anyOf = (signal: Signal): string => domainFor(widthOf(signal)).bits(signal)

/** An unsigned integer as a number, which is inexact past 2^53. */
export function numberOf(signal: Signal): string {
  return widthOf(signal) > NARROW_BITS ? `Number(${WIDE.bits(signal)})` : NARROW.integer(signal)
}

function join(domain: Domain, signal: Signal, read: (run: Run, value: Value) => string): string {
  const parts: string[] = []
  let [position, constant] = [0, 0n]
  for (const run of signal) {
    if (typeof run.source === 'bigint') constant |= (constantOf([run]) ?? 0n) << BigInt(position)
    else {
      const bits = read(run, run.source)
      parts.push(position > 0 ? `${bits}<<${domain.literal(position)}` : bits)
    }
    position += run.width
  }
  if (constant > 0n || parts.length === 0) parts.push(domain.literal(constant))
  return `(${parts.join('|')})`
}

function narrowRun({ offset, width, repeats }: Run, value: Value): string {
  const taken = repeats ? 1 : width
  let bits = slotOf(value)
  if (value.width > NARROW_BITS) bits = `(Number(${WIDE.wrap(`${bits}>>${offset}n`, taken)})|0)`
  else if (taken < value.width) bits = NARROW.wrap(`${bits}>>>${offset}`, taken)
  return repeats ? NARROW.wrap(`-${bits}`, width) : bits
}

function wideRun(run: Run, value: Value): string {
  const { offset, width, repeats } = run
  if (repeats) {
    const bit = narrowRun({ ...run, width: 1, repeats: false }, value)
    return `(${bit}?${WIDE.literal(BigInt.asUintN(width, -1n))}:0n)`
  }
  if (value.width <= NARROW_BITS) return `BigInt(${narrowRun(run, value)}>>>0)`
  const shifted = offset > 0 ? `(${slotOf(value)}>>${offset}n)` : slotOf(value)
  return offset + width < value.width ? WIDE.wrap(shifted, width) : shifted
}

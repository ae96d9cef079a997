// The combinational cells that Yosys makes of Verilog, as JavaScript expressions. There is no
// unknown value: where Verilog gives x, as for a division by zero, these give 0.
import { unsupportedCell } from '../errors.js'
import { anyOf, type Domain, domainFor, NARROW, NARROW_BITS, WIDE } from './expressions.js'
import { type Cell, numberParameter } from './flatten.js'
import { type Signal, slice, widthOf } from './signal.js'

interface Operands {
  readonly cell: Cell
  readonly domain: Domain
  /** Exact integers, signed if the cell says so. */
  readonly a: string
  readonly b: string
  readonly zero: string
  /** Of the result. */
  readonly width: number
}

type Operator = (operands: Operands) => string

/** Each gives an integer, of which the low bits are kept. */
const ARITHMETIC: Record<string, Operator> = {
  $neg: ({ a }) => `-${a}`,
  $not: ({ a }) => `~${a}`,
  $and: ({ a, b }) => `${a}&${b}`,
  $or: ({ a, b }) => `${a}|${b}`,
  $xor: ({ a, b }) => `${a}^${b}`,
  $xnor: ({ a, b }) => `~(${a}^${b})`,
  $add: ({ a, b }) => `${a}+${b}`,
  $sub: ({ a, b }) => `${a}-${b}`,
  $mul: ({ a, b, domain }) => (domain.isWide ? `${a}*${b}` : `Math.imul(${a},${b})`),
  $div: ({ a, b, zero }) => `${b}?${a}/${b}:${zero}`,
  $mod: ({ a, b, zero }) => `${b}?${a}%${b}:${zero}`,
  $pow: ({ a, b, width }) => `power(${a},${b},${width})`,
  $shl: shiftLeft,
  $sshl: shiftLeft,
  $shr: shiftRight,
  $sshr: (operands) => {
    const { cell, domain, a, b } = operands
    if (!numberParameter(cell, 'A_SIGNED')) return shiftRight(operands)
    return domain.isWide ? `${a}>>${b}` : `${a}>>Math.min(${b},31)`
  },
  $shift: shiftEitherWay,
  $shiftx: shiftEitherWay,
}

/** Each is true or false. */
const CONDITIONS: Record<string, Operator> = {
  $lt: ({ a, b }) => `${a}<${b}`,
  $le: ({ a, b }) => `${a}<=${b}`,
  $gt: ({ a, b }) => `${a}>${b}`,
  $ge: ({ a, b }) => `${a}>=${b}`,
  $eq: ({ a, b }) => `${a}===${b}`,
  $eqx: ({ a, b }) => `${a}===${b}`,
  $ne: ({ a, b }) => `${a}!==${b}`,
  $nex: ({ a, b }) => `${a}!==${b}`,
  $logic_not: ({ a }) => `!${a}`,
  $logic_and: ({ a, b }) => `${a}&&${b}`,
  $logic_or: ({ a, b }) => `${a}||${b}`,
  $reduce_or: ({ a }) => a,
  $reduce_bool: ({ a }) => a,
  $reduce_and: ({ cell, domain }) =>
    `!${domain.wrap(`~${domain.bits(cell.inputs.A)}`, widthOf(cell.inputs.A))}`,
  $reduce_xor: parityOf,
  $reduce_xnor: (operands) => `!${parityOf(operands)}`,
}

export const OPERATOR_TYPES = [
  ...Object.keys(ARITHMETIC),
  ...Object.keys(CONDITIONS),
  '$mux',
  '$pmux',
]

/** The bits of the cell's output, in the domain of its width. */
export function expressionOf(cell: Cell): string {
  const { type, inputs, output } = cell
  if (!output || !OPERATOR_TYPES.includes(type)) throw unsupportedCell(type, cell.place)
  const { width } = output
  const result = domainFor(width)
  if (type === '$mux' || type === '$pmux') return select(cell, result, width)
  const { A, B = [] } = inputs
  const domain = type === '$pow' ? WIDE : domainFor(width, widthOf(A), widthOf(B))
  const read = (signal: Signal, name: string) =>
    domain.integer(signal, numberParameter(cell, `${name}_SIGNED`) > 0)
  const operands = {
    cell,
    domain,
    a: read(A, 'A'),
    b: read(B, 'B'),
    zero: domain.literal(0),
    width,
  }
  if (type in CONDITIONS)
    return `(${CONDITIONS[type](operands)})?${result.literal(1)}:${result.literal(0)}`
  const bits = domain.wrap(ARITHMETIC[type](operands), width)
  return domain === result ? bits : `Number(${bits})|0`
}

function select({ inputs: { A, B, S } }: Cell, domain: Domain, width: number): string {
  const choice = (at: number) => domain.bits(slice(B, at * width, width))
  if (widthOf(S) === 1) return `${anyOf(S)}?${choice(0)}:${domain.bits(A)}`
  // At most one is selected. Nested conditions would overflow the parser's stack.
  const selectors = Array.from({ length: widthOf(S) }, (_, at) => anyOf(slice(S, at, 1)))
  const terms = selectors.map((selector, at) => `(${selector}?${choice(at)}:${domain.literal(0)})`)
  return `${selectors.join('|')}?${terms.join('|')}:${domain.bits(A)}`
}

function shiftLeft({ a, b, zero, width }: Operands): string {
  return `${b}>=${width}?${zero}:${a}<<${b}`
}

/** A signed operand is first extended to the result's width. */
function shiftRight({ cell, domain, a, b, width }: Operands): string {
  const bits = domain.wrap(a, Math.max(width, widthOf(cell.inputs.A)))
  return domain.isWide ? `${bits}>>${b}` : `${b}>=${NARROW_BITS}?0:${bits}>>>${b}`
}

function shiftEitherWay(operands: Operands): string {
  const left = shiftLeft({ ...operands, b: `(-${operands.b})` })
  return `${operands.b}<0?(${left}):(${shiftRight(operands)})`
}

function parityOf({ cell: { inputs } }: Operands): string {
  const words = Array.from({ length: Math.ceil(widthOf(inputs.A) / NARROW_BITS) }, (_, at) =>
    NARROW.bits(slice(inputs.A, at * NARROW_BITS, NARROW_BITS)),
  )
  return `parity(${words.join('^') || 0})`
}

/** The functions that the expressions call. */
export const HELPERS = {
  parity(word: number): number {
    let folded = word
    for (let shift = 16; shift > 0; shift >>= 1) folded ^= folded >>> shift
    return folded & 1
  },
  power(base: bigint, exponent: bigint, width: number): bigint {
    if (exponent < 0n) return base === 1n || base === -1n ? base ** (exponent & 1n) : 0n
    let [result, square] = [1n, base]
    for (let rest = exponent; rest > 0n; rest >>= 1n) {
      if (rest & 1n) result = BigInt.asUintN(width, result * square)
      square = BigInt.asUintN(width, square * square)
    }
    return result
  },
}

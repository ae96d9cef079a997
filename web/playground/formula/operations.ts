// Every operator and function that a formula may use, in terms of the expression methods.
import { type Arithmetic, calculate, isList } from './constants.js'
import { Refusal } from './refusal.js'
import type { Call, Constant, Encrypted, Known, Method, Place, Term } from './types.js'

const MAX_EXPONENT = 64

/** How many operands each method takes. The types make this list follow the library's. */
const OPERANDS: Readonly<Record<Method, 0 | 1>> = {
  sum: 0,
  dot: 1,
  square: 0,
  polynomial: 1,
  transform: 1,
  at: 1,
  min: 1,
  max: 1,
  add: 1,
  subtract: 1,
  multiply: 1,
  negate: 0,
  greaterThan: 1,
  greaterThanOrEqual: 1,
  lessThan: 1,
  lessThanOrEqual: 1,
  equals: 1,
}

/** The method that gives the same result with the two sides swapped. */
const MIRRORS: Readonly<Partial<Record<Method, Method>>> = {
  add: 'add',
  multiply: 'multiply',
  dot: 'dot',
  min: 'min',
  max: 'max',
  equals: 'equals',
  greaterThan: 'lessThan',
  greaterThanOrEqual: 'lessThanOrEqual',
  lessThan: 'greaterThan',
  lessThanOrEqual: 'greaterThanOrEqual',
}

const OPERATORS = new Map<string, Method>([
  ['+', 'add'],
  ['-', 'subtract'],
  ['*', 'multiply'],
  ['>', 'greaterThan'],
  ['>=', 'greaterThanOrEqual'],
  ['<', 'lessThan'],
  ['<=', 'lessThanOrEqual'],
  ['==', 'equals'],
  ['===', 'equals'],
])

export const known = (value: Constant): Known => ({ kind: 'known', value })

const isMethod = (name: string): name is Method => Object.hasOwn(OPERANDS, name)
const isArithmetic = (sign: string): sign is Arithmetic => /^([-+*/]|\*\*)$/.test(sign)

export function applyOperator(sign: string, x: Term, y: Term, place: Place): Term {
  if (x.kind === 'known' && y.kind === 'known' && isArithmetic(sign)) {
    return known(calculate(sign, x.value, y.value, place))
  }
  if (sign === '/') return divide(x, y, place)
  if (sign === '**') return raise(x, y, place)
  if (sign === '!=' || sign === '!==') {
    return applyOperator('-', known(1), applyOperator('==', x, y, place), place)
  }
  const method = OPERATORS.get(sign)
  if (method) return applyFunction(method, [x, y], place)
  const advice = sign === '^' ? 'For a power, write x ** 2.' : 'Use + - * / ** or a comparison.'
  throw new Refusal(`A formula can't use "${sign}". ${advice}`, place)
}

/** A method's receiver comes first among the terms. */
export function applyFunction(name: string, terms: readonly Term[], place: Place): Term {
  if (!isMethod(name)) {
    const all = Object.keys(OPERANDS).join(', ')
    throw new Refusal(`There is no function "${name}". These exist: ${all}.`, place)
  }
  if (terms.length !== 1 + OPERANDS[name]) {
    const forms = OPERANDS[name] ? `${name}(a, b) or a.${name}(b)` : `${name}(a) or a.${name}()`
    throw new Refusal(`Write this as ${forms}.`, place)
  }
  const [x, y] = terms
  if (x.kind !== 'known') return call(x, name, terms.slice(1), place)
  if (y && y.kind !== 'known') {
    if (name === 'subtract') return call(call(y, 'negate', [], place), 'add', [x], place)
    const mirror = MIRRORS[name]
    if (mirror) return call(y, mirror, [x], place)
  }
  return known(applyToConstant(name, x.value, y, place))
}

function applyToConstant(name: Method, x: Constant, y: Term | undefined, place: Place): Constant {
  if (name === 'negate') return calculate('-', 0, x, place)
  if (name === 'sum' && isList(x)) return x.reduce((sum, each) => calculate('+', sum, each, place))
  if (name === 'at' && isList(x) && y?.kind === 'known') {
    const found = Number.isInteger(y.value) ? x.at(Number(y.value)) : undefined
    if (found !== undefined) return found
    throw new Refusal(`The index must be from ${-x.length} to ${x.length - 1}.`, place)
  }
  throw new Refusal(`The first value of ${name} must depend on an input.`, place)
}

function divide(x: Term, y: Term, place: Place): Term {
  if (y.kind === 'known') {
    return applyFunction('multiply', [x, known(calculate('/', 1, y.value, place))], place)
  }
  throw new Refusal(
    'A formula can divide only by a constant. Return both values, and divide after decrypting.',
    place,
  )
}

function raise(x: Term, y: Term, place: Place): Term {
  const exponent = y.kind === 'known' && Number.isInteger(y.value) ? Number(y.value) : 0
  if (x.kind === 'known' || exponent < 1 || exponent > MAX_EXPONENT) {
    throw new Refusal(`The exponent must be a whole constant from 1 to ${MAX_EXPONENT}.`, place)
  }
  if (exponent === 1) return x
  if (exponent % 2 === 0) return raise(call(x, 'square', [], place), known(exponent / 2), place)
  return call(x, 'polynomial', [known([...new Array(exponent).fill(0), 1])], place)
}

function call(receiver: Encrypted, method: Method, operands: readonly Term[], place: Place): Call {
  return { kind: 'call', receiver, method, operands, place: { start: place.start, end: place.end } }
}

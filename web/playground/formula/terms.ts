// Turns a syntax tree into a term. Any kind of node that is not listed here is refused.
import type { AnyNode, ArrayExpression, BinaryExpression, CallExpression, Literal } from 'acorn'
import { checkSize, isList } from './constants.js'
import { applyFunction, applyOperator, known } from './operations.js'
import { Refusal } from './refusal.js'
import { MAX_DEPTH, tooDeep } from './syntax.js'
import type { Constant, Scalar, Term } from './types.js'

const MAX_MATRIX_VALUES = 2 ** 14

export type Scope = ReadonlyMap<string, Term>
type Read = (node: AnyNode) => Term

export function readTerm(node: AnyNode, scope: Scope, depth = 0): Term {
  if (depth > MAX_DEPTH) throw tooDeep(node)
  const read: Read = (child) => readTerm(child, scope, depth + 1)
  switch (node.type) {
    case 'Literal':
      return known(readNumber(node))
    case 'Identifier':
      return scope.get(node.name) ?? refuse(`There is no input or earlier value "${node.name}".`)
    case 'ParenthesizedExpression':
      return read(node.expression)
    case 'ArrayExpression':
      return known(readList(node, read))
    case 'UnaryExpression':
      if (node.operator === '-') return applyFunction('negate', [read(node.argument)], node)
      return refuse(`A formula can't use "${node.operator}" before a value.`)
    case 'BinaryExpression':
      if (isComparison(node) && [node.left, node.right].some(isComparison)) {
        return refuse("Comparisons don't chain. Multiply them, as in (a < b) * (b < c).")
      }
      return applyOperator(node.operator, read(node.left), read(node.right), node)
    case 'CallExpression':
      return readCall(node, read)
    case 'MemberExpression':
      if (node.computed) return applyFunction('at', [read(node.object), read(node.property)], node)
      return refuse('A value has no properties, only methods such as x.sum().')
    case 'ConditionalExpression':
      return refuse("The server can't branch on a secret. Write c ? a : b as c * (a - b) + b.")
    default:
      return refuse('A formula may hold only numbers, lists, names, operators and functions.')
  }

  function refuse(message: string): never {
    throw new Refusal(message, node)
  }
}

function isComparison(node: AnyNode): node is BinaryExpression {
  return node.type === 'BinaryExpression' && /^([<>]=?|[=!]==?)$/.test(node.operator)
}

function readNumber(node: Literal): Scalar {
  const { value, raw = '' } = node
  if (typeof value !== 'number' && typeof value !== 'bigint') {
    throw new Refusal(`${raw} is not a number.`, node)
  }
  const rough = checkSize(value, node)
  if (typeof rough === 'bigint' || rough <= Number.MAX_SAFE_INTEGER) return rough
  return exactInteger(raw.replaceAll('_', '')) ?? rough
}

/** The parser rounds a long integer, or one such as 1e23, to a double. Its digits are all there. */
function exactInteger(text: string): bigint | undefined {
  const decimal = /^(\d*)\.?(\d*)(?:e([-+]?\d+))?$/i.exec(text)
  if (!decimal) return BigInt(text)
  const [, whole, fraction, exponent = 0] = decimal
  const zeros = Number(exponent) - fraction.length
  return zeros < 0 ? undefined : BigInt(whole + fraction) * 10n ** BigInt(zeros)
}

function readList(node: ArrayExpression, read: Read): Constant[] {
  const values = node.elements.map((element) => {
    const term = element && read(element)
    if (term?.kind === 'known') return term.value
    throw new Refusal(
      'A list holds only constants, unless it is the last line and all of it depends on inputs.',
      element ?? node,
    )
  })
  if (values.length === 0) throw new Refusal('This list is empty.', node)
  // Names let a short text describe a huge nest of lists.
  const cells = values.flat()
  if (cells.length <= MAX_MATRIX_VALUES && !cells.some(isList)) return values
  throw new Refusal(`A list holds numbers or rows of them, ${MAX_MATRIX_VALUES} in all.`, node)
}

function readCall(node: CallExpression, read: Read): Term {
  const { callee } = node
  if (callee.type === 'Identifier') {
    return applyFunction(callee.name, node.arguments.map(read), node)
  }
  if (
    callee.type === 'MemberExpression' &&
    !callee.computed &&
    callee.property.type === 'Identifier'
  ) {
    return applyFunction(callee.property.name, [callee.object, ...node.arguments].map(read), node)
  }
  throw new Refusal('Only a function such as sum(x) can be called. To multiply, write *.', callee)
}

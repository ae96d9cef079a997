// A formula is some lines that name values, and then a line with its outputs.
import type { AnyNode, AssignmentExpression, ObjectExpression } from 'acorn'
import { isList } from './constants.js'
import { Refusal } from './refusal.js'
import { checkName, parseLines } from './syntax.js'
import { readTerm, type Scope } from './terms.js'
import type { Encrypted, Formula, Outputs, Scalar, Term } from './types.js'

export function readFormula(text: string, inputNames: readonly string[]): Formula {
  const lines = parseLines(text)
  const last = lines.at(-1)
  if (!last) throw new Refusal('Write a formula, such as x * x + 1.')
  const scope = new Map<string, Term>(inputNames.map((name) => [name, { kind: 'reference', name }]))
  const definitions = lines.flatMap((line) => {
    if (line.type === 'AssignmentExpression') return [define(line, scope)]
    if (line === last) return []
    throw new Refusal('Only the last line gives outputs. Name this value, as in y = x + 1.', line)
  })
  const outputs: Outputs =
    last.type === 'AssignmentExpression'
      ? { form: 'named', entries: [[nameOf(last.left), readOutput(last.left, scope)]] }
      : readOutputs(last, scope)
  return { definitions, outputs }
}

/** A number, or arithmetic on numbers such as 2 ** 64 - 1. */
export function readScalar(text: string): Scalar {
  const lines = parseLines(text)
  const term = lines.length === 1 ? readTerm(lines[0], new Map()) : undefined
  if (term?.kind === 'known' && !isList(term.value)) return term.value
  throw new Refusal('This must be one number.')
}

function define(line: AssignmentExpression, scope: Map<string, Term>): [string, Term] {
  const name = nameOf(line.left)
  if (line.operator !== '=' || scope.has(name)) {
    throw new Refusal(`Values never change. Use "=" and a new name in place of "${name}".`, line)
  }
  const term = readTerm(line.right, scope)
  scope.set(name, term.kind === 'known' ? { ...term, name } : { kind: 'reference', name })
  return [name, term]
}

function readOutputs(node: AnyNode, scope: Scope): Outputs {
  if (node.type === 'ObjectExpression') return { form: 'named', entries: readNamed(node, scope) }
  if (node.type !== 'ArrayExpression') return { form: 'single', term: readOutput(node, scope) }
  if (node.elements.length === 0) throw new Refusal('List at least one output.', node)
  const terms = node.elements.map((element) => {
    if (element) return readOutput(element, scope)
    throw new Refusal('An output is missing between two commas.', node)
  })
  return { form: 'list', terms }
}

function readNamed(node: ObjectExpression, scope: Scope): [string, Encrypted][] {
  const outputs = new Map<string, Encrypted>()
  for (const entry of node.properties) {
    if (entry.type !== 'Property' || entry.computed) {
      throw new Refusal('Name outputs as in { mean, total: sum(x) }.', entry)
    }
    const name = nameOf(entry.key)
    if (outputs.has(name)) throw new Refusal(`Two outputs are named "${name}".`, entry)
    outputs.set(name, readOutput(entry.value, scope))
  }
  if (outputs.size === 0) throw new Refusal('List at least one output.', node)
  return [...outputs]
}

function readOutput(node: AnyNode, scope: Scope): Encrypted {
  const term = readTerm(node, scope)
  if (term.kind === 'known') throw new Refusal('An output must depend on an input.', node)
  return term
}

function nameOf(node: AnyNode): string {
  if (node.type === 'Identifier') return checkName(node.name, node)
  throw new Refusal('This must be a plain name.', node)
}

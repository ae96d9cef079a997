// Cuts a formula into lines, and parses each as a JavaScript expression. Nothing is run.
import {
  type Expression,
  parse,
  parseExpressionAt,
  type Token,
  tokenizer,
  tokTypes as types,
} from 'acorn'
import { Refusal } from './refusal.js'
import type { Place } from './types.js'

export const MAX_LENGTH = 4000
export const MAX_DEPTH = 100

const OPTIONS = { ecmaVersion: 2022, sourceType: 'module' } as const
const OPENING = [types.parenL, types.bracketL, types.braceL, types.dollarBraceL]
const CLOSING = [types.parenR, types.bracketR, types.braceR]
const JOINING = /^(\*\*?|[-+/.=]|[<>]=?|[=!]==?)$/
/** These mean nothing here, but JavaScript developers write them by habit. */
const OPTIONAL_WORDS = ['const', 'let', 'return']

export function parseLines(text: string): Expression[] {
  if (text.length > MAX_LENGTH) {
    throw new Refusal(
      `A formula may have ${MAX_LENGTH} characters, and this has ${text.length}. Shorten it, or use cipherloom/program in your own code.`,
    )
  }
  try {
    return splitLines(text).map((line) => parseLine(text, line))
  } catch (error) {
    throw error instanceof SyntaxError ? explainSyntax(error, text) : error
  }
}

export function tooDeep(place: Place): Refusal {
  return new Refusal(
    `A line may nest ${MAX_DEPTH} operations or brackets. Give a part of it a name on an earlier line.`,
    place,
  )
}

/** Names also appear in the printed code, so they must be legal there. */
export function checkName(name: string, place?: Place): string {
  if (/^[A-Za-z]\w{0,39}$/.test(name) && !isReserved(name)) return name
  throw new Refusal(
    `"${name}" can't be a name. Use up to 40 letters, digits and underscores, start with a letter, and avoid JavaScript's keywords.`,
    place,
  )
}

function isReserved(word: string): boolean {
  try {
    parse(`let ${word}`, OPTIONS)
    return false
  } catch {
    return true
  }
}

/** JavaScript would join a line that starts with a bracket or a minus to the one before it. */
function splitLines(text: string): Token[][] {
  const lines: Token[][] = [[]]
  const joins = ({ start, end }: Token) => JOINING.test(text.slice(start, end))
  let depth = 0
  for (const token of tokenizer(text, OPTIONS)) {
    if (depth <= 0 && token.type === types.semi) {
      lines.push([])
      continue
    }
    const last = lines[lines.length - 1].at(-1)
    if (last && depth <= 0 && text.slice(last.end, token.start).includes('\n')) {
      const continues = joins(last) || (joins(token) && text[token.start] !== '-')
      if (!continues) lines.push([])
    }
    lines[lines.length - 1].push(token)
    if (OPENING.includes(token.type) && ++depth > MAX_DEPTH) throw tooDeep(token)
    if (CLOSING.includes(token.type)) depth--
  }
  return lines.filter((line) => line.length > 0)
}

function parseLine(text: string, tokens: readonly Token[]): Expression {
  const [first] = tokens
  const start = OPTIONAL_WORDS.includes(text.slice(first.start, first.end))
    ? first.end
    : first.start
  const line = text.slice(0, tokens[tokens.length - 1].end)
  const tree = parseExpressionAt(line, start, { ...OPTIONS, preserveParens: true })
  const stray = tokens.find((token) => token.start >= tree.end)
  if (!stray) return tree
  throw new Refusal(`Syntax error: ${unexpected(text, stray.start)}`, stray)
}

function explainSyntax(error: SyntaxError & { pos?: number }, text: string): Refusal {
  const start = error.pos ?? 0
  const cause = error.message.startsWith('Unexpected token')
    ? unexpected(text, start)
    : `${error.message.replace(/ \(\d+:\d+\)$/, '')}.`
  return new Refusal(`Syntax error: ${cause}`, { start, end: start + 1 })
}

function unexpected(text: string, at: number): string {
  const [found] = /^(\*\*|\w+|\S)/u.exec(text.slice(at)) ?? []
  if (!found) return 'the line ends too early. A value or a closing bracket is missing.'
  if (found === '**') return '"**" is unexpected here. For a negated power, write -(x ** 2).'
  return `"${found}" is unexpected here. Check the operators and brackets before it.`
}

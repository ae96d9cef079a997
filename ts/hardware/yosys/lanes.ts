// Yosys mistakes parts of a memory's words in two ways, which only the text still shows.
import { unsupported } from '../errors.js'

const NOT_CODE = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|`define(?:\\\n|.)*|\\\S+/g
const TOKEN = /[()[\]{};,?]|[<>=!]?=+/g
const INDEX = /\[((?:[^[\]]|\[[^[\]]*\])*)\]/g
/** A name with all of its indices. */
const SELECTION = new RegExp(`\\b(\\w+)((?:\\s*${INDEX.source})+)`, 'g')
const WORD_RANGE = /\b(?:reg|logic|bit)\s*(?:(?:un)?signed\s*)?\[([^[\]:]+):([^[\]]+)\]\s*(?=\w)/g
const RANGE = /^((?:\[[^\]]*\]|::|[^[:?])+?)([+-]?):((?:::|[^:?])+)$/
const DELAY = /^\s*(?:#\s*(?:[\w.`]+|\([^()]*\)))?/

interface Selection {
  readonly name: string
  readonly indices: string[]
  readonly start: number
  readonly end: number
}

/** Moves no line. */
export function repairLanes(text: string, file: string): string {
  const code = text.replace(NOT_CODE, (found) =>
    // An escaped name becomes `(???)`, so that a range which holds one is left alone.
    found[0] === '\\' ? `(${'?'.repeat(found.length - 2)})` : ' '.repeat(found.length),
  )
  const selections = [...code.matchAll(SELECTION)].map(
    ({ 0: whole, 1: name, 2: indices, index }): Selection => ({
      name,
      indices: [...indices.matchAll(INDEX)].map(([, inside]) => inside.replace(/\s+/g, ' ')),
      start: index,
      end: index + whole.length,
    }),
  )
  const byStart = new Map(selections.map((selection) => [selection.start, selection]))
  const memories = new Map<string, { dimensions: number; isAscending: boolean }>()
  for (const { 0: whole, 1: left, 2: right, index } of code.matchAll(WORD_RANGE)) {
    const memory = byStart.get(index + whole.length)
    const isAscending = Number(left) < Number(right) || (left === '0' && /[a-z]/i.test(right))
    if (memory) memories.set(memory.name, { dimensions: memory.indices.length, isAscending })
  }
  const isLane = ({ name, indices }: Selection) =>
    memories.get(name)?.dimensions === indices.length - 1

  const mirrored = selections.find((part) => isLane(part) && memories.get(part.name)?.isAscending)
  if (mirrored) {
    throw unsupported(
      `Selecting bits of an ascending word of ${mirrored.name} is not supported. Declare it as [high:low].`,
      `${file}:${text.slice(0, mirrored.start).split('\n').length}`,
    )
  }
  const lanes = selections.filter(({ indices }) => indices.length > 1)
  return sizeWrites(text, code, new Map(lanes.map((lane) => [lane.end, lane])), isLane)
}

/**
 * In `words[at][15:8] <= a + b`, Yosys sizes the right side without regard to the left, and so
 * loses carries and signs. An OR with a signed zero as wide as the left restores them. Where the
 * left is known to be bits of a word, braces also keep the right from growing to the whole word.
 */
function sizeWrites(
  text: string,
  code: string,
  byEnd: ReadonlyMap<number, Selection>,
  isLane: (selection: Selection) => boolean,
): string {
  const parts: string[] = []
  let [depth, copied, isInExpression, closing] = [0, 0, false, '']
  const insert = (at: number, addition: string) => {
    parts.push(text.slice(copied, at), addition)
    copied = at
  }
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++
    else if (')]}'.includes(token)) depth--
    else if (depth !== 0) continue
    else if (token === ';' || token === ',') {
      if (closing) insert(index, closing)
      closing = ''
      isInExpression = false
    } else if (!isInExpression) {
      isInExpression = true
      const left = byEnd.get(code.slice(0, index).trimEnd().length)
      const [, first, sign, second] = RANGE.exec(left?.indices.at(-1) ?? '') ?? []
      if (!left || !first || (token !== '=' && token !== '<=')) continue
      const [x, y] = [`(${first})`, `(${second})`]
      const width = sign ? y : `(${x}>${y}?${x}-${y}:${y}-${x})+1`
      const end = index + token.length
      const start = end + (DELAY.exec(code.slice(end))?.[0].length ?? 0)
      insert(start, ` ${isLane(left) ? '{' : ''}$signed({(${width}){1'b0}})|(`)
      closing = isLane(left) ? ')}' : ')'
    }
  }
  return parts.join('') + text.slice(copied)
}

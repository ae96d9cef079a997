import { CipherloomError } from '../../runtime/errors.js'
import { sizeOf } from '../../runtime/shape.js'
import { invalidFile } from '../failures.js'
import { checkValueCount } from '../input-limits.js'
import { positionOf, type Shape } from '../shape.js'
import { quote } from '../wording.js'
import type { Table } from './table.js'

const MAX_NESTING = 16

/** Reads a list of numbers, nested to any regular shape, or an object that holds one such list. */
export function readJson(text: string): Table {
  const { list, notes } = findList(parse(text))
  const shape: number[] = []
  for (let item: unknown = list; Array.isArray(item); item = item[0]) {
    if (shape.push(item.length) > MAX_NESTING) {
      throw invalidFile(`Its lists are nested more than ${MAX_NESTING} deep. Give a flat list.`)
    }
  }
  checkValueCount(sizeOf(shape))
  const locate = (index: number): string => `The value at ${pathOf(positionOf(index, shape))}`
  return { shape, values: flatten(list, shape), notes, locate }
}

function parse(text: string): unknown {
  // Parsing takes many times the file's size in memory, so count the items first.
  let items = 0
  for (let i = 0; i < text.length; i++) {
    if (text[i] === ',' || text[i] === '[' || text[i] === '{') items++
  }
  checkValueCount(items)
  try {
    return JSON.parse(text)
  } catch (error) {
    const reason = (error as SyntaxError).message.replace(/[\s\p{Cc}]+/gu, ' ')
    const position = /position (\d+)/.exec(reason)
    const line = position && text.slice(0, Number(position[1])).split('\n').length
    throw invalidFile(
      `The file is not valid JSON${line ? ` on line ${line}` : ''} (${reason}). ` +
        'It should hold one list of numbers, such as [0, 0.5, 1], or a list of such lists.',
      { cause: error },
    )
  }
}

function findList(root: unknown): { list: unknown[]; notes: string[] } {
  if (Array.isArray(root)) return { list: root, notes: [] }
  const members = typeof root === 'object' && root !== null ? Object.entries(root) : []
  const lists = members.filter(([, value]) => Array.isArray(value))
  if (lists.length !== 1) {
    throw invalidFile('The file should hold a list of numbers, or an object with exactly one list.')
  }
  const [[key, list]] = lists
  return { list, notes: [`Read the list under ${quote(key)}.`] }
}

function pathOf(position: readonly number[]): string {
  return position.map((index) => `[${index}]`).join('')
}

function flatten(list: unknown[], shape: Shape): Float64Array {
  const values = new Float64Array(sizeOf(shape))
  const path: number[] = []
  let count = 0
  const visit = (item: unknown): void => {
    const length = shape[path.length]
    if (length === undefined) {
      if (typeof item !== 'number') throw notANumber(item, path)
      values[count++] = item
      return
    }
    if (!Array.isArray(item) || item.length !== length) {
      const found = Array.isArray(item) ? `has ${item.length} items` : 'is not a list'
      throw invalidFile(
        `The item at ${pathOf(path)} ${found}, but ${pathOf(path.map(() => 0))} has ${length}. ` +
          'Give every list at one level the same length.',
      )
    }
    for (let i = 0; i < length; i++) {
      path.push(i)
      visit(item[i])
      path.pop()
    }
  }
  visit(list)
  return values
}

function notANumber(item: unknown, path: readonly number[]): CipherloomError {
  let found = typeof item === 'string' ? `the text ${quote(item)}` : 'an object'
  if (Array.isArray(item)) found = 'a list'
  if (item === null || typeof item === 'boolean') found = String(item)
  return new CipherloomError(
    'NOT_A_NUMBER',
    `The value at ${pathOf(path)} is ${found}. Put a plain number there, with no quotes.`,
  )
}

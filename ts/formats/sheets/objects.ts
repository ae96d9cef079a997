import { describeType, invalidArgument } from '../../runtime/arguments.js'
import { foldName } from '../../runtime/names.js'
import { quote } from '../wording.js'
import type { Cell, NamedTable } from './sheet.js'

/** Lays out one object for each row as a table. Keys match as a header's names do. */
export function tableOfObjects(objects: readonly unknown[], names: readonly string[]): NamedTable {
  const positionByName = new Map(names.map((name, position) => [foldName(name), position]))
  const positionByKey = new Map<string, number | undefined>()
  const place = (index: number, position: number) => `rows[${index}][${quote(names[position])}]`
  const seen = new Set<number>()
  const rows = Array.from(objects, (object, index) => {
    if (typeof object !== 'object' || object === null || Array.isArray(object)) {
      throw invalidArgument(`rows[${index}] must be an object, not ${describeType(object)}.`)
    }
    const cells: (Cell | undefined)[] = names.map(() => undefined)
    for (const [key, value] of Object.entries(object)) {
      if (!positionByKey.has(key)) positionByKey.set(key, positionByName.get(foldName(key)))
      const position = positionByKey.get(key)
      if (position === undefined) continue
      if (cells[position] !== undefined) {
        throw invalidArgument(`${place(index, position)} is there in two spellings. Keep one.`)
      }
      cells[position] = toCell(value, () => place(index, position))
      seen.add(position)
    }
    return { number: index, cells: cells.map((cell) => cell ?? '') }
  })
  const missing = names.find((_, position) => !seen.has(position))
  if (missing !== undefined && rows.length > 0) {
    throw invalidArgument(`No row has ${quote(missing)}. Add it, as null where it is empty.`)
  }
  return {
    header: names,
    positions: names.map((_, position) => position),
    rows,
    // Programs write numbers as comma-separated files do.
    delimiter: ',',
    locate: ({ number }, position) => place(number, position),
  }
}

function toCell(value: unknown, place: () => string): Cell {
  if (value === null || value === undefined) return ''
  if (typeof value === 'bigint' || Number.isFinite(value)) return { digits: String(value) }
  if (['string', 'boolean', 'number'].includes(typeof value)) return String(value).trim()
  throw invalidArgument(
    `${place()} must be text, a number or a boolean, not ${describeType(value)}.`,
  )
}

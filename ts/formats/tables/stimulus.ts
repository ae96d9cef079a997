// A circuit's inputs as CSV: a header of their names, and then a row for each cycle.
import { CipherloomError } from '../../runtime/errors.js'
import { invalidFile } from '../failures.js'
import { counted, quote } from '../wording.js'
import { splitRows } from './csv-rows.js'

/** Decimal, 0x or 0b. A spreadsheet's 1.0 is taken, but not its 1E+20, which has lost digits. */
export function parseInteger(text: string): bigint | undefined {
  const [, sign, digits] =
    /^([-+\u2212]?)(0x[\da-f]+|0b[01]+|\d+)(?:[.,]0{1,2})?$/i.exec(text) ?? []
  if (!digits) return undefined
  return sign === '' || sign === '+' ? BigInt(digits) : -BigInt(digits)
}

export function readStimulusCsv(text: string): Record<string, bigint[]> {
  const { rows } = splitRows(text, [2])
  const start = rows.findIndex(({ cells }) =>
    cells.some((cell) => parseInteger(cell) !== undefined),
  )
  if (start < 1)
    throw invalidFile('It needs a row of input names, and then a row of integers for each cycle.')
  const [header, cycles] = [rows[start - 1], rows.slice(start)]
  const repeated = header.cells.find((name, at) => name !== '' && header.cells.indexOf(name) < at)
  if (repeated) throw invalidFile(`Line ${header.line} names ${quote(repeated)} twice.`)
  const long = cycles.find(({ cells }) => cells.length > header.cells.length)
  if (long)
    throw invalidFile(
      `Line ${long.line} has ${counted(long.cells.length, 'cell')}, but the header has ${header.cells.length}.`,
    )
  const read = (column: number) =>
    cycles.map(({ line, cells: { [column]: cell = '' } }) => {
      const value = parseInteger(cell)
      if (value !== undefined) return value
      const found = `Line ${line}, column ${column + 1} is ${cell ? quote(cell) : 'empty'}`
      throw new CipherloomError(
        'NOT_A_NUMBER',
        `${found}. Put an integer there, such as 42 or 0x2a.`,
      )
    })
  // A column without a name is a margin or an index.
  return Object.fromEntries(
    header.cells.flatMap((name, column) => (name ? [[name, read(column)]] : [])),
  )
}

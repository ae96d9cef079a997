import { cellText } from '../../../../formats/sheets/sheet.js'
import { counted, quote } from '../../../../formats/wording.js'
import { toUnits } from '../decimal.js'
import { type Field, Layout } from '../layout.js'
import type { SheetOptions, Tally } from '../tally.js'
import type { Column, TableStudy } from '../types.js'
import { accumulator } from './accumulate.js'
import { checkMaxRows, type Rows, readRows, type Source } from './rows.js'
import { amountReader, categoryReader, type ValueReader, yesNoReader } from './values.js'

export async function tallyTable(
  study: TableStudy,
  source: Source,
  options: SheetOptions,
): Promise<Tally> {
  const table = await readRows(source, study.columns, options)
  checkMaxRows(table, study.maxRows)
  const layout = new Layout(study)
  const readers = study.columns.map((column) =>
    columnReader(table, column, layout.field(column.name)),
  )
  const cells = layout.bounds.map(() => 0n)
  const add = accumulator(layout, cells)
  for (const row of table.rows) add(readers.map((read) => read(row)))
  if (table.rows.length === 0) table.notes.push('The sheet has no rows of data.')
  return { cells, notes: table.notes }
}

/** Gives values less the column's minimum. */
function columnReader(table: Rows, column: Column, field: Field): ValueReader {
  const position = table.positions[field.index]
  const read = filledCellReader(table, position, column, field)
  if (column.default === undefined) return (row) => read(row) - field.min
  const empty = table.rows.filter(({ cells }) => cellText(cells[position]) === '').length
  if (empty > 0) {
    const shown = column.type === 'yes/no' ? field.labels[Number(column.default)] : column.default
    table.notes.push(`Took ${counted(empty, 'empty cell')} of ${quote(column.name)} as ${shown}.`)
  }
  const standIn = defaultOf(column)
  return (row) => (cellText(row.cells[position]) === '' ? standIn : read(row)) - field.min
}

function filledCellReader(
  table: Rows,
  position: number,
  column: Column,
  field: Field,
): ValueReader {
  if (column.type === 'number') return amountReader(table, position, field)
  if (column.type === 'yes/no') return yesNoReader(table, position)
  return categoryReader(table, position, column.categories)
}

function defaultOf(column: Column): bigint {
  if (column.type === 'number') return toUnits(column.default as string, column.decimals) as bigint
  if (column.type === 'yes/no') return column.default ? 1n : 0n
  return BigInt(column.categories.indexOf(column.default as string))
}

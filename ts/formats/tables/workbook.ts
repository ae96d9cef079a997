import { invalidFile } from '../failures.js'
import type { InputTarget } from '../input-target.js'
import { cellText } from '../sheets/sheet.js'
import { readWorkbook } from '../sheets/workbook.js'
import { quote } from '../wording.js'
import { readRows } from './csv.js'
import { COMMENT } from './csv-rows.js'
import type { Table } from './table.js'

/** Reads the one filled worksheet of an xlsx or ods file, by the rules for CSV. */
export async function readWorkbookTable(bytes: Uint8Array, target: InputTarget): Promise<Table> {
  const filled = (await readWorkbook(bytes)).filter(({ rows }) => rows.length > 0)
  if (filled.length > 1) {
    const [first, second] = filled.map(({ name = '' }) => quote(name))
    throw invalidFile(
      `Several worksheets are filled, such as ${first} and ${second}. Save the one with the inputs as a file of its own.`,
    )
  }
  const rows = (filled[0]?.rows ?? []).map(({ number, cells }) => ({
    line: number,
    cells: cells.map(cellText),
    isStored: cells.map((cell) => typeof cell !== 'string'),
  }))
  const kept = rows.filter(({ cells }) => !COMMENT.test(cells[0]))
  // The text 1.234 is as doubtful in a cell as between semicolons.
  return readRows(kept, ';', target)
}

import { invalidFile } from '../../../../formats/failures.js'
import { cellText, type SheetRow } from '../../../../formats/sheets/sheet.js'
import { counted, quote } from '../../../../formats/wording.js'
import {
  ADOPTION_COLUMNS,
  LOSS_COLUMNS,
  LOSS_FLOOR_CENTS,
  MAX_LOSS_CENTS,
  PARTS_OF_A_CENT,
  SUB_CONTROLS,
} from '../cis.js'
import type { SheetOptions, Tally } from '../tally.js'
import type { ReadyStudy } from '../types.js'
import { checkMaxRows, type Rows, readRows, type Source } from './rows.js'
import { amountReader, yesNoReader } from './values.js'

const IDENTIFIER = /^(?:(?:cis|csc)[\s-]*|')?(\d+)[.,](\d+)$/i
const DOLLARS = ['$', 'US$', 'USD']

export async function tallyAdoption(source: Source, options: SheetOptions): Promise<Tally> {
  const table = await readRows(
    source,
    ADOPTION_COLUMNS.map((name) => ({ name })),
    options,
  )
  const [position, answerPosition] = table.positions
  const readAnswer = yesNoReader(table, answerPosition)
  const answers = new Map<number, bigint>()
  for (const row of table.rows) {
    const index = subControlAt(table, row, position)
    if (answers.has(index)) {
      const twin = twinOf(index)
      const fix = twin ? `If it is ${twin} without its zero, write "CIS ${twin}".` : 'Keep one row.'
      throw table.error('INVALID_FILE', row, position, `, which an earlier row has too. ${fix}`)
    }
    answers.set(index, readAnswer(row))
  }
  const cells = SUB_CONTROLS.map((subControl, index) => {
    const answer = answers.get(index)
    if (answer !== undefined) return answer
    throw invalidFile(
      `No row answers for CIS ${subControl}. Add one, so that all ${SUB_CONTROLS.length} have Yes or No.`,
    )
  })
  return { cells, notes: table.notes }
}

export async function tallyLosses(
  study: ReadyStudy,
  source: Source,
  options: SheetOptions,
): Promise<Tally> {
  const columns = LOSS_COLUMNS.map((name, index) =>
    index === 0 ? { name, decimals: 2 } : { name },
  )
  const table = await readRows(source, columns, options)
  checkMaxRows(table, study.maxRows)
  checkNoSixthColumn(table)
  const [position] = table.positions
  const readLoss = amountReader(table, position, { min: 0n, max: MAX_LOSS_CENTS, decimals: 2 })
  const readFailures = failureReader(table)
  const shares = SUB_CONTROLS.map(() => 0n)
  let incidents = 0
  for (const row of table.rows) {
    const loss = readLoss(row)
    if (loss < LOSS_FLOOR_CENTS) continue
    const failures = readFailures(row)
    for (const index of failures) shares[index] += (loss * PARTS_OF_A_CENT) / BigInt(failures.size)
    incidents++
  }
  const signed = table.numbers.currencyOf(position)
  if (signed && !DOLLARS.includes(signed.currency)) {
    throw table.error('INVALID_FILE', signed.row, position, '. Convert the losses to US dollars.')
  }
  if (incidents < table.rows.length) {
    const small = counted(table.rows.length - incidents, 'incident')
    table.notes.push(`Left out ${small} below USD 5,000. Amounts are in dollars, not thousands.`)
  }
  return { cells: [BigInt(incidents), ...shares], notes: table.notes }
}

function checkNoSixthColumn({ header, positions }: Rows): void {
  const extra = header.find(
    (name, at) => /^sub-control\s*\d+$/i.test(name) && !positions.includes(at),
  )
  if (extra)
    throw invalidFile(`An incident has up to five sub-controls. Remove the column ${quote(extra)}.`)
}

function failureReader(table: Rows): (row: SheetRow) => Set<number> {
  const positions = table.positions.slice(1)
  const isBare = (text: string) => /^\d/.test(text)
  // One 2.10 that kept its zero shows that no spreadsheet took this file's identifiers for numbers.
  const keepsZeros = table.rows.some(({ cells }) =>
    positions.some((position) => /^\d+[.,]10$/.test(cellText(cells[position]))),
  )
  const trustsText = keepsZeros || !table.isCsv
  return (row) => {
    const failures = new Set<number>()
    for (const position of positions) {
      const cell = row.cells[position] ?? ''
      if (cell === '') continue
      const index = subControlAt(table, row, position)
      const twin = twinOf(index)
      if (twin && (typeof cell !== 'string' || (isBare(cell) && !trustsText))) {
        const rest = `, which may be ${twin} without its zero. Write "CIS ${SUB_CONTROLS[index]}" or "CIS ${twin}".`
        throw table.error('INVALID_FILE', row, position, rest)
      }
      if (failures.has(index)) {
        throw table.error('INVALID_FILE', row, position, ', which the row has twice. Keep one.')
      }
      failures.add(index)
    }
    if (failures.size > 0) return failures
    throw table.error('INVALID_FILE', row, positions[0], '. Name a failed sub-control there.')
  }
}

function subControlAt(table: Rows, row: SheetRow, position: number): number {
  const [, control, number] = IDENTIFIER.exec(cellText(row.cells[position])) ?? []
  const index = SUB_CONTROLS.indexOf(`${control}.${number}`)
  if (index >= 0) return index
  const rest = '. Put a sub-control of CIS version 7.1 there, from "CIS 1.1" to "CIS 20.8".'
  throw table.error('OUT_OF_RANGE', row, position, rest)
}

/** The sub-control that is the same number, as 2.10 is to 2.1. */
function twinOf(index: number): string | undefined {
  const twin = `${SUB_CONTROLS[index]}0`
  return SUB_CONTROLS.includes(twin) ? twin : undefined
}

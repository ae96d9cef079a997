// A row of totals that was read as data would double every sum.
import { invalidFile } from '../failures.js'
import { quote } from '../wording.js'
import { cellText, type NamedTable, type SheetRow } from './sheet.js'

const TOTAL =
  '(?:grand |sub-? ?)?totals?|sum|(?:gesamt|zwischen)?summe|(?:ins)?gesamt|totale|totaal|totalt|' +
  'somme|suma|summa|total général|итого|合計|合计|总计'
const TOTAL_LABEL = new RegExp(`^(?:${TOTAL}) ?:?$`, 'iu')
const SUMMARY_LABEL = new RegExp(`^(?:${TOTAL}|average|mean|median) ?:?$`, 'iu')
/** Such as "North total", but also a firm's name, so the amounts decide. */
const LOOSE_LABEL = new RegExp(`^(?:${TOTAL})(?:[ :]|$)| (?:${TOTAL}) ?:?$`, 'iu')

/** With fewer rows above it, a row such as the last of 10, 20, 30 is often a sum by chance. */
const CONVINCING_ROWS = 4

export interface TotalsSearch {
  /** The row's amounts, roughly, with NaN where a cell holds none. */
  amountsOf(row: SheetRow): number[]
  /** Whether a cell holds one of its column's categories, which may well be "Total". */
  isCategory(row: SheetRow, position: number): boolean
}

class RunningSum {
  private readonly sums: number[] = []
  addends = 0

  add(amounts: readonly number[]): void {
    amounts.forEach((amount, column) => {
      this.sums[column] = (this.sums[column] ?? 0) + (amount || 0)
    })
    if (amounts.some(Boolean)) this.addends++
  }

  matches(amounts: readonly number[]): boolean {
    const agrees = (amount: number, column: number) =>
      Number.isNaN(amount) || Math.abs(amount - this.sums[column]) <= Math.abs(amount) * 1e-11
    return amounts.some(Boolean) && amounts.every(agrees)
  }
}

/** Leaves out the rows that are certainly totals, and refuses those that probably are. */
export function withoutTotals(
  table: NamedTable,
  search: TotalsSearch,
  notes: string[],
): SheetRow[] {
  const kept: SheetRow[] = []
  const skipped: number[] = []
  const whole = new RunningSum()
  let section = new RunningSum()
  let firstDoubt: string | undefined
  for (const row of table.rows) {
    const says = (pattern: RegExp, at: number) =>
      pattern.test(cellText(row.cells[at])) && !search.isCategory(row, at)
    const found = (at: number) => `${table.locate(row, at)} is ${quote(cellText(row.cells[at]))}`
    const amounts = search.amountsOf(row)
    const sum = [whole, section].find((above) => above.matches(amounts))
    const label = row.cells.findIndex((_, at) => says(LOOSE_LABEL, at))
    if (sum && label >= 0 && (sum.addends > 1 || says(TOTAL_LABEL, label))) {
      skipped.push(row.number)
      section = new RunningSum()
      continue
    }
    // Further right, a word such as "Average" is more likely a rating.
    const first = row.cells.findIndex((cell) => cell !== '')
    const isLast = row === table.rows.at(-1)
    if (says(SUMMARY_LABEL, first) || (isLast && label === first)) {
      throw invalidFile(
        `${found(first)}, so the row looks like a summary of others. Remove the row, or change ` +
          'that cell if the row is data.',
      )
    }
    if (label >= 0) firstDoubt ??= found(label)
    if (isLast && sum && sum.addends > 1)
      doubtSum(table, row, kept[kept.length - 1], sum.addends, notes)
    whole.add(amounts)
    section.add(amounts)
    kept.push(row)
  }
  if (firstDoubt) notes.push(`${firstDoubt}, but its row was counted. Remove any rows of totals.`)
  if (skipped.length === 1) notes.push(`Left out row ${skipped[0]}, the total of rows above it.`)
  if (skipped.length > 1) {
    notes.push(
      `Left out ${skipped.length} rows of totals, from row ${skipped[0]} to ${skipped.at(-1)}.`,
    )
  }
  return kept
}

function doubtSum(
  table: NamedTable,
  row: SheetRow,
  above: SheetRow,
  addends: number,
  notes: string[],
): void {
  const isEmpty = (position: number) => cellText(row.cells[position]) === ''
  const standsApart =
    row.number > above.number + 1 || above.cells.some((cell, at) => cell !== '' && isEmpty(at))
  if (!standsApart && addends < CONVINCING_ROWS) {
    notes.push(
      `Counted row ${row.number}, which equals the sum above it. If it is a total, remove it.`,
    )
    return
  }
  const position = table.positions.find((at) => /\d/.test(cellText(row.cells[at]))) ?? 0
  throw invalidFile(
    `${table.locate(row, position)} is in a row that equals the sum of those above. Remove the ` +
      'row if it is a total, or move it to the top if it is data.',
  )
}

import { CipherloomError } from '../../runtime/errors.js'
import { invalidFile } from '../failures.js'
import { quote } from '../wording.js'
import { type DecimalMark, readingsOf } from './numbers.js'
import { cellText, type NamedTable, type SheetRow } from './sheet.js'

/** How Excel shows, and saves to CSV, a number of twelve digits or more: with six of them. */
export const SHORTENED = /^-?\d([.,]\d{1,5})?E\+(1[1-9]|[2-9]\d)$/

interface Sighting {
  readonly row: SheetRow
  readonly position: number
}

/** Reads the numbers of one table, which must agree on the decimal mark. */
export class NumberReader {
  private readonly shown = new Map<DecimalMark, Sighting>()
  private readonly currencies = new Map<number, Sighting & { currency: string }>()

  /** `positions` are the columns of numbers. Without `stated`, their cells show the mark. */
  constructor(
    private readonly table: NamedTable,
    positions: readonly number[],
    private readonly stated?: DecimalMark,
  ) {
    if (stated) return
    for (const row of table.rows) {
      for (const position of positions) this.lookForMark(row, position)
    }
    const [first, second] = this.shown.values()
    if (!second) return
    throw invalidFile(
      `${this.describe(second)}. ${this.describe(first)}. Use one decimal mark throughout.`,
    )
  }

  /** Gives a plain form such as -1234.5 or 1e21. `decimals` is how many the column may have. */
  read(row: SheetRow, position: number, decimals: number): string {
    const cell = row.cells[position] ?? ''
    if (typeof cell !== 'string') return cell.digits
    const found = () => this.describe({ row, position })
    const { '.': withPoint, ',': withComma, currency } = readingsOf(cell)
    if (currency) this.checkCurrency({ row, position, currency })
    if (SHORTENED.test(cell)) {
      throw invalidFile(
        `${found()}, which a spreadsheet may have rounded. Write all of its digits.`,
      )
    }
    if (withPoint !== undefined && withPoint === withComma) return withPoint
    const mark = this.markFor(cell, decimals)
    const plain = mark && (mark === '.' ? withPoint : withComma)
    if (plain) return plain
    if (withPoint && withComma) {
      throw invalidFile(
        `${found()}, which could mean ${withPoint} or ${withComma}. Say whether the decimal mark ` +
          'is "." or ",", or remove the thousands separators.',
      )
    }
    const example = withPoint || withComma ? `with "${mark}" as its decimal mark` : 'such as 1234.5'
    throw new CipherloomError('NOT_A_NUMBER', `${found()}. Put a number there, ${example}.`)
  }

  /** As `read`, but roughly, and NaN in place of an error. */
  estimate(row: SheetRow, position: number, decimals: number): number {
    const cell = row.cells[position] ?? ''
    if (typeof cell !== 'string') return Number(cell.digits)
    return Number(readingsOf(cell)[this.markFor(cell, decimals) ?? '.'])
  }

  /** The first cell of a column that has a currency sign, among those read. */
  currencyOf(position: number): { row: SheetRow; currency: string } | undefined {
    return this.currencies.get(position)
  }

  private markFor(cell: string, decimals: number): DecimalMark | undefined {
    const [mark = this.stated] = this.shown.keys()
    if (mark) return mark
    // Comma-separated files nearly always have decimal points, unless the decimals speak against it.
    const fits = cell.includes('.') ? decimals >= 3 : decimals < 3
    return this.table.delimiter === ',' && fits ? '.' : undefined
  }

  private lookForMark(row: SheetRow, position: number): void {
    const cell = row.cells[position]
    if (typeof cell !== 'string' || !/[.,\uff0e\uff0c]/.test(cell)) return
    const { '.': withPoint, ',': withComma } = readingsOf(cell)
    if (!withPoint === !withComma) return
    const mark = withPoint ? '.' : ','
    if (!this.shown.has(mark)) this.shown.set(mark, { row, position })
  }

  private checkCurrency(sighting: Sighting & { currency: string }): void {
    const first = this.currencies.get(sighting.position) ?? sighting
    this.currencies.set(sighting.position, first)
    if (first.currency === sighting.currency) return
    throw invalidFile(
      `${this.describe(sighting)}. ${this.describe(first)}. Use one currency in a column.`,
    )
  }

  private describe({ row, position }: Sighting): string {
    return `${this.table.locate(row, position)} is ${quote(cellText(row.cells[position]))}`
  }
}

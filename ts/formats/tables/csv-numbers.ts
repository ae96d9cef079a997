import { CipherloomError } from '../../runtime/errors.js'
import { invalidFile } from '../failures.js'
import type { InputTarget } from '../input-target.js'
import { quote } from '../wording.js'

const DECIMAL = /^[-+\u2212]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+\u2212]?\d+)?$/i

/** Such as 1,234: either a fraction or a number above a thousand. */
const MAYBE_THOUSANDS = /^[-+\u2212]?[1-9]\d{0,2}[.,]\d{3}$/

/** Stricter than Number(), which takes '' as 0 and '0x10' as 16. */
export function isNumber(cell: string): boolean {
  return DECIMAL.test(cell)
}

export function toNumber(cell: string): number {
  const plain = Number(cell)
  return Number.isNaN(plain) ? Number(cell.replace(',', '.').replaceAll('\u2212', '-')) : plain
}

/** Turns the cells of one file into numbers, and checks that they agree on the decimal mark. */
export class CellReader {
  private mark?: { readonly symbol: string; readonly index: number; readonly cell: string }
  private markIsCertain = false

  /** `locate` says where the cell with a given index is. */
  constructor(private readonly locate: (index: number) => string) {}

  read(cell: string, index: number): number {
    if (!isNumber(cell)) {
      throw new CipherloomError(
        'NOT_A_NUMBER',
        cell === ''
          ? `${this.locate(index)} is empty. Put a number there, 0 if that is meant.`
          : `${this.locate(index)} is ${quote(cell)}. Put a plain number there, such as ` +
              '1234.5, or remove the row or column if it is not input.',
      )
    }
    const symbol = cell.includes('.') ? '.' : cell.includes(',') ? ',' : undefined
    if (symbol) {
      this.mark ??= { symbol, index, cell }
      this.markIsCertain ||= !MAYBE_THOUSANDS.test(cell)
      if (symbol !== this.mark.symbol) {
        throw invalidFile(
          `${this.locate(index)} is ${quote(cell)}, but an earlier cell is ` +
            `${quote(this.mark.cell)}. Use one decimal mark, and no thousands separators.`,
        )
      }
    }
    return toNumber(cell)
  }

  /** Call after the last cell. Refuses to guess where the marks could all separate thousands. */
  finish(delimiter: string, [low, high]: InputTarget['range']): void {
    if (!this.mark || this.markIsCertain) return
    const { symbol, index, cell } = this.mark
    // Points separate thousands only in the locales whose spreadsheets write semicolons.
    if (symbol === '.' && delimiter !== ';') return
    const whole = toNumber(cell.replace(symbol, ''))
    if (whole < low || whole > high) return
    throw invalidFile(
      `${this.locate(index)} is ${quote(cell)}, which could mean ${toNumber(cell)} or ${whole}. ` +
        `Write it as ${cell}0 for the first, or remove the thousands separators for the second.`,
    )
  }
}

// Each function here gives a reader of one column's cells.
import { cellText, type SheetRow } from '../../../../formats/sheets/sheet.js'
import { counted, quote } from '../../../../formats/wording.js'
import { foldName } from '../../../../runtime/names.js'
import type { Scale } from '../columns.js'
import { formatUnits, isDecimal, powerOfTen, toUnits } from '../decimal.js'
import type { Rows } from './rows.js'

export type ValueReader = (row: SheetRow) => bigint

const YES = ['yes', 'y', 'true', 't', '1', 'x', 'ja', 'wahr', 'oui', 'vrai', 'sí', 'si', 'sim', '✓']
const NO = ['no', 'n', 'false', 'f', '0', 'nein', 'falsch', 'non', 'faux', 'nee', 'não']
const CATEGORIES_LISTED = 6

/** A double has 15 to 17 digits, and only a number that long can end in a rounding error. */
const DOUBLE_DIGITS = 15
const TAIL_DECIMALS = 340
const TAIL_UNIT = powerOfTen(TAIL_DECIMALS)
const MAX_TAIL = TAIL_UNIT / 1000n

/** Gives units. */
export function amountReader(table: Rows, position: number, scale: Scale): ValueReader {
  const { min, max, decimals } = scale
  return (row) => {
    if (cellText(row.cells[position]) === '') {
      throw table.error('NOT_A_NUMBER', row, position, '. Put a number there, 0 if that is meant.')
    }
    const plain = table.numbers.read(row, position, decimals)
    const units = toUnits(plain, decimals) ?? withoutTail(plain, decimals)
    if (units === undefined) {
      const allowed = decimals === 0 ? 'whole numbers' : counted(decimals, 'decimal')
      throw table.error(
        'OUT_OF_RANGE',
        row,
        position,
        `, but the study takes ${allowed}. A cell's format doesn't round its value, so use ROUND(..., ${decimals}), or ask for a study with more decimals.`,
      )
    }
    if (units >= min && units <= max) return units
    const range = `${formatUnits(min, decimals)} to ${formatUnits(max, decimals)}`
    const rest = `, outside the study's range of ${range}. Check the amount and its unit, or ask for a study with a wider range.`
    throw table.error('OUT_OF_RANGE', row, position, rest)
  }
}

/** Takes 0.30000000000000004, a spreadsheet's 0.1 + 0.2, as 0.30. */
function withoutTail(plain: string, decimals: number): bigint | undefined {
  const digits = plain.replace(/e.*|\D/gi, '').replace(/^0+|0+$/g, '')
  const fine = toUnits(plain, decimals + TAIL_DECIMALS)
  if (fine === undefined || digits.length < DOUBLE_DIGITS) return undefined
  const nearest = (fine + (fine < 0n ? -TAIL_UNIT : TAIL_UNIT) / 2n) / TAIL_UNIT
  const tail = fine - nearest * TAIL_UNIT
  return tail <= MAX_TAIL && tail >= -MAX_TAIL ? nearest : undefined
}

/** Gives 1 or 0. */
export function yesNoReader(table: Rows, position: number): ValueReader {
  return (row) => {
    const word = foldName(cellText(row.cells[position])).replace(/^([01])[.,]0{1,2}$/, '$1')
    if (YES.includes(word)) return 1n
    if (NO.includes(word)) return 0n
    throw table.error('OUT_OF_RANGE', row, position, '. Put Yes or No there.')
  }
}

/** Gives the category's place in the list. */
export function categoryReader(
  table: Rows,
  position: number,
  categories: readonly string[],
): ValueReader {
  const byName = new Map(categories.map((name, index) => [foldName(name), index]))
  // A spreadsheet stores the categories 01 and 2.10 as the numbers 1 and 2.1.
  const byValue = new Map<number, number[]>()
  categories.forEach((name, index) => {
    if (isDecimal(name)) byValue.set(Number(name), [...(byValue.get(Number(name)) ?? []), index])
  })
  return (row) => {
    const cell = row.cells[position] ?? ''
    const equal = typeof cell === 'string' ? [] : (byValue.get(Number(cell.digits)) ?? [])
    if (equal.length > 1) {
      const choices = equal
        .slice(0, 2)
        .map((index) => quote(categories[index]))
        .join(' or ')
      throw table.error(
        'INVALID_FILE',
        row,
        position,
        `, a number that could be ${choices}. Enter it as text.`,
      )
    }
    const index = equal[0] ?? byName.get(foldName(cellText(cell)))
    if (index !== undefined) return BigInt(index)
    const listed = categories.slice(0, CATEGORIES_LISTED).map(quote).join(', ')
    const more = categories.length > CATEGORIES_LISTED ? ' and so on' : ''
    throw table.error(
      'OUT_OF_RANGE',
      row,
      position,
      `. Put one of the study's categories there: ${listed}${more}.`,
    )
  }
}

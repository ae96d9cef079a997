// Checks a table's rows as they come, and keeps them as bytes until their buckets are known.
import { quote } from '../../formats/wording.js'
import { describeType, invalidArgument } from '../../runtime/arguments.js'
import { utf8 } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'
import { type Cells, isText, notText, writeRow } from './row-coding.js'
import {
  MOST_BUCKET_BYTES,
  MOST_COLUMNS,
  MOST_NAME_BYTES,
  MOST_ROW_BYTES,
  MOST_ROWS,
} from './shape.js'

const MIB = 2 ** 20
const SPLIT = 'Leave out rows or columns, or split the table among several services.'

export class RowStore {
  /** Each row's. */
  readonly fingerprints: number[] = []
  /** The bytes of all rows with a fingerprint. */
  readonly keySizes = new Map<number, number>()
  readonly #key: string
  readonly #fingerprintOf: (key: string) => number
  readonly #columns = new Map<string, number>()
  readonly #offsets = [0]
  #bytes = new Uint8Array(2 ** 16)

  constructor(key: string, fingerprintOf: (key: string) => number) {
    this.#key = key
    this.#fingerprintOf = fingerprintOf
  }

  /** In the order in which they first occur. An empty table has its key column alone. */
  get columns(): string[] {
    return this.#columns.size > 0 ? [...this.#columns.keys()] : [this.#key]
  }

  rowBytes(index: number): Uint8Array {
    return this.#bytes.subarray(this.#offsets[index], this.#offsets[index + 1])
  }

  add(row: unknown): void {
    const index = this.fingerprints.length
    checkRowCount(index + 1)
    const cells = this.#cellsOf(row, index)
    const key = cells[this.#columns.get(this.#key) ?? -1]
    if (key === undefined) {
      throw invalidArgument(
        `rows[${index}] has no column ${quote(this.#key)}. Give every row the key, spelt just so.`,
      )
    }
    const units = cells.reduce((sum, cell) => sum + (cell?.length ?? 0), 0)
    if (units > MOST_BUCKET_BYTES) throw keyTooLarge(key)
    const start = this.#offsets[index]
    this.#reserve(start + 3 * units + cells.length + 1)
    const end = writeRow(cells, this.#bytes, start)
    if (end > MOST_ROW_BYTES) {
      throw tooLarge(`The table holds more than ${MOST_ROW_BYTES / MIB} MiB of text. ${SPLIT}`)
    }
    const fingerprint = this.#fingerprintOf(key)
    const keySize = (this.keySizes.get(fingerprint) ?? 0) + end - start
    if (keySize > MOST_BUCKET_BYTES) throw keyTooLarge(key)
    this.keySizes.set(fingerprint, keySize)
    this.fingerprints.push(fingerprint)
    this.#offsets.push(end)
  }

  #cellsOf(row: unknown, index: number): Cells {
    if (typeof row !== 'object' || row === null || Array.isArray(row)) {
      throw invalidArgument(
        `rows[${index}] must be an object of strings, not ${describeType(row)}.`,
      )
    }
    const cells: (string | undefined)[] = []
    for (const [name, cell] of Object.entries(row)) {
      if (!isText(cell)) throw notText(cell, `rows[${index}][${quote(name)}]`)
      cells[this.#columns.get(name) ?? this.#addColumn(name)] = cell
    }
    return cells
  }

  #addColumn(name: string): number {
    const position = this.#columns.size
    if (position === MOST_COLUMNS) {
      throw tooLarge(`The table has more than ${MOST_COLUMNS} columns. Leave some out.`)
    }
    this.#columns.set(checkColumnName(name, "A column's name"), position)
    return position
  }

  #reserve(length: number): void {
    if (length <= this.#bytes.length) return
    // Near the limit, doubling would take far more than any last row needs.
    const ample = Math.min(2 * length, MOST_ROW_BYTES + 4 * MOST_BUCKET_BYTES)
    const larger = new Uint8Array(ample)
    larger.set(this.#bytes)
    this.#bytes = larger
  }
}

export function checkRowCount(rows: number): void {
  if (rows > MOST_ROWS) throw tooLarge(`The table has more than ${MOST_ROWS} rows. ${SPLIT}`)
}

export function checkColumnName(name: unknown, subject: string): string {
  if (!isText(name)) throw notText(name, subject)
  if (utf8(name).length <= MOST_NAME_BYTES) return name
  throw tooLarge(`The column name ${quote(name)} has over ${MOST_NAME_BYTES} bytes. Shorten it.`)
}

function keyTooLarge(key: string): CipherloomError {
  return tooLarge(
    `The rows with the key ${quote(key)} hold more than the ${MOST_BUCKET_BYTES / MIB} MiB that ` +
      'one reply can carry. Choose a key that repeats less, or add a date or a page number to it.',
  )
}

function tooLarge(message: string): CipherloomError {
  return new CipherloomError('LIMIT_EXCEEDED', message)
}

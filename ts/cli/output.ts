import { Option } from 'commander'
import { counted } from '../formats/wording.js'

export interface OutputOptions {
  readonly json?: boolean
}

export function jsonOption(): Option {
  return new Option('--json', 'print one JSON value instead of text')
}

/** Standard output gets the result and nothing else. */
export function printResult(options: OutputOptions, value: unknown, lines: () => string[]): void {
  const text = (options.json ? [JSON.stringify(value)] : lines()).map(printable).join('\n')
  process.stdout.write(`${text}\n`)
}

/** Prints a long result item by item. Each is out of the process when `add` resolves. */
export function listPrinter(options: OutputOptions, noun: string) {
  let items = 0
  const write = (text: string) =>
    new Promise<void>((resolve, reject) =>
      process.stdout.write(text, (error) => (error ? reject(error) : resolve())),
    )
  return {
    add(value: unknown, lines: () => string[]): Promise<void> {
      const opening = items++ === 0 ? '[' : ','
      return write(
        options.json
          ? opening + printable(JSON.stringify(value))
          : `${lines().map(printable).join('\n')}\n\n`,
      )
    },
    end: () => write(options.json ? `${items === 0 ? '[' : ''}]\n` : `${counted(items, noun)}\n`),
  }
}

export function printNote(note: string): void {
  process.stderr.write(`note: ${oneLine(note)}\n`)
}

export function printFailure(cause: string): void {
  process.stderr.write(`error: ${oneLine(cause)}\n`)
}

export type Row = readonly [label: string, text: string]

export function table(rows: readonly Row[]): string[] {
  const width = Math.max(...rows.map(([label]) => label.length))
  return rows.map(([label, text]) => `  ${label.padEnd(width)}  ${text}`)
}

/** Lines up cells on the right, and those of the first `labels` columns on the left. */
export function lineUp(grid: readonly (readonly string[])[], labels: number): string[] {
  const widths = grid[0].map((_, column) =>
    grid.reduce((most, row) => Math.max(most, row[column].length), 0),
  )
  const pad = (cell: string, column: number) =>
    column < labels ? cell.padEnd(widths[column]) : cell.padStart(widths[column])
  return grid.map((row) => row.map(pad).join('  ').trimEnd())
}

export function formatBytes(bytes: number): string {
  if (bytes < 1e3) return `${bytes} B`
  return bytes < 999_500 ? `${formatNumber(bytes / 1e3)} kB` : `${formatNumber(bytes / 1e6)} MB`
}

export function formatMs(ms: number): string {
  return ms < 999.5 ? `${formatNumber(ms)} ms` : `${formatNumber(ms / 1e3)} s`
}

export function formatNumber(value: number, digits = 3): string {
  return String(Number(value.toPrecision(digits)))
}

function oneLine(text: string): string {
  return printable(text.trim().replace(/\s*\n\s*/g, ' '))
}

/**
 * Files and servers supply text, and a terminal obeys controls and the marks that reverse a line.
 * They become JSON's escapes, so a reader sees them and a JSON parser gets them back.
 */
function printable(text: string): string {
  return text.replace(
    /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

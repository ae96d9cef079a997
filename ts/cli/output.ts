import { Option } from 'commander'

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
    end: () => write(options.json ? `${items === 0 ? '[' : ''}]\n` : `${count(items, noun)}\n`),
  }
}

export function printNote(note: string): void {
  process.stderr.write(`note: ${oneLine(note)}\n`)
}

export function printFailure(cause: string): void {
  process.stderr.write(`error: ${oneLine(cause)}\n`)
}

/** Lines up rows of a label and a text. */
export function table(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([label]) => label.length))
  return rows.map(([label, text]) => `  ${label.padEnd(width)}  ${text}`)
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

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`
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

import type { OutputOptions } from './output.js'

/** Controls, line separators, and the marks that reverse the text after them. */
const ACTIVE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu

/**
 * Like `printResult`, for results that hold a table's cells. What could act on a terminal is
 * written as JSON's escape, so a reader sees it and a JSON parser gets it back.
 */
export function printCells(options: OutputOptions, value: unknown, lines: () => string[]): void {
  const text = (options.json ? [JSON.stringify(value)] : lines()).map(escapeControls).join('\n')
  process.stdout.write(`${text}\n`)
}

function escapeControls(line: string): string {
  return line.replace(
    ACTIVE,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

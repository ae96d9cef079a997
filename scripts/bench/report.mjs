/** @param {readonly number[]} values */
export function median(values) {
  return values.toSorted((x, y) => x - y)[values.length >> 1]
}

/**
 * The time of one call, in milliseconds.
 * @param {() => unknown} operation
 */
export function time(operation) {
  const started = performance.now()
  operation()
  return performance.now() - started
}

/**
 * Three significant digits.
 * @param {number} value
 */
export const short = (value) => String(Number(value.toPrecision(3)))

/** @param {number} share */
export const percent = (share) => `${(100 * share).toFixed(2)}%`

/** @param {number} bytes */
export const size = (bytes) =>
  bytes < 1e6 ? `${short(bytes / 1e3)} kB` : `${short(bytes / 1e6)} MB`

/**
 * @param {string} title
 * @param {readonly Record<string, string | number>[]} rows all with the same keys
 */
export function printTable(title, rows) {
  const headings = Object.keys(rows[0])
  const lines = [headings, headings.map(() => '---'), ...rows.map((row) => Object.values(row))]
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`)
}

/** @param {readonly number[]} values */
export function median(values) {
  return values.toSorted((x, y) => x - y)[values.length >> 1]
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
 * @param {string} title may be empty
 * @param {readonly Record<string, string | number>[]} rows all with the same keys
 */
export function printTable(title, rows) {
  if (rows.length === 0) return
  const headings = Object.keys(rows[0])
  const lines = [headings, headings.map(() => '---'), ...rows.map((row) => Object.values(row))]
  if (title) console.log(`\n${title}`)
  console.log(`\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`)
}

/** A browser, a peer or a data set that this machine lacks. The message says how to supply it. */
export class Missing extends Error {}

/** The exit status of a part whose figures are right but incomplete. */
export const MISSING_STATUS = 3

/**
 * Where something is missing, the part goes on with what it has, and its region stays as it is.
 * @template T
 * @param {() => Promise<T>} action
 */
export async function unlessMissing(action) {
  try {
    return await action()
  } catch (error) {
    if (!(error instanceof Missing)) throw error
    console.error(`Missing: ${error.message}.`)
    process.exitCode ||= MISSING_STATUS
    return undefined
  }
}

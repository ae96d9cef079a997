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

export const ROUNDS = 101
const WARM_UP_ROUNDS = 20

/**
 * Times pairs of operations in turn, so that a burst of machine noise falls on all alike.
 * @param {readonly (readonly [() => unknown, () => unknown])[]} pairs ours, and the peer's
 * @param {string} [peer]
 */
export function race(pairs, peer = 'node-seal') {
  const samples = pairs.map(() => /** @type {number[][]} */ ([[], []]))
  for (let round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
    pairs.forEach((pair, i) => {
      pair.forEach((operation, side) => {
        operation() // Each library finds its own data in the caches.
        const milliseconds = time(operation)
        if (round >= 0) samples[i][side].push(milliseconds)
      })
    })
  }
  return samples.map((pair) => {
    const [ours, theirs] = pair.map(median)
    return {
      'Cipherloom (ms)': short(ours),
      [`${peer} (ms)`]: short(theirs),
      Ratio: `${(theirs / ours).toFixed(1)}x`,
    }
  })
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

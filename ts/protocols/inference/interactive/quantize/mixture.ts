// A public matrix on whole numbers.
import type { SparseMatrix } from '../../../../compiler/graph.js'
import type { Mixture } from '../../../../schemes/two-party/words.js'

/** Covers the uneven divisors at the edges of small pools, such as 4, 6 and 9. */
const MOST_EXACT_FACTOR = 256
/** Otherwise the smallest factor is this, and each is off by at most 2^-13 of itself. */
const ROUNDED_FACTOR = 2 ** 12

interface Source {
  readonly size: number
  readonly unit: number
  readonly top: number
}

interface WholeMixture {
  readonly mixture: Mixture
  /** Of the results. An average's divisor goes here, so that the step only sums. */
  readonly unit: number
  /** No result is larger, if no source passes its own. */
  readonly top: number
}

/** The sources share a scale, apart from their units. Gives undefined if a factor passes a word. */
export function wholeMixture(
  matrix: SparseMatrix,
  sources: readonly Source[],
): WholeMixture | undefined {
  const { rowStart, column, value } = matrix
  const sourceAt = new Int32Array(matrix.columns)
  let start = 0
  for (const [at, { size }] of sources.entries()) {
    sourceAt.fill(at, start, start + size)
    start += size
  }
  const ratios = value.map((entry, at) => entry / sources[sourceAt[column[at]]].unit)
  const unit = commonUnit(ratios) ?? sources[0].unit
  const factors = ratios.map((ratio) => Math.round(ratio * unit))
  if (!factors.every((factor) => Math.abs(factor) < 2 ** 31)) return undefined
  let top = 1
  for (let row = 0; row < matrix.rows; row++) {
    let sum = 0
    for (let at = rowStart[row]; at < rowStart[row + 1]; at++) {
      sum += Math.abs(factors[at]) * sources[sourceAt[column[at]]].top
    }
    top = Math.max(top, sum)
  }
  return {
    mixture: { rowStarts: rowStart, columns: column, factors: Int32Array.from(factors) },
    unit,
    top,
  }
}

/** The least number that makes all ratios whole, or nearly so. */
function commonUnit(ratios: Float64Array): number | undefined {
  const distinct = [...new Set(ratios.map(Math.abs))].filter((ratio) => ratio > 0)
  if (distinct.length === 0) return undefined
  const least = distinct.reduce((x, y) => Math.min(x, y))
  const isWhole = (factor: number): boolean => Math.abs(factor - Math.round(factor)) < 1e-6
  for (let factor = 1; factor <= MOST_EXACT_FACTOR; factor++) {
    if (distinct.every((ratio) => isWhole((factor * ratio) / least))) return factor / least
  }
  return ROUNDED_FACTOR / least
}

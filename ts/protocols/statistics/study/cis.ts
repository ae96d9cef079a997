// The two ready studies, after section 5.3 of de Castro's thesis: their cells and their results.
import { formatUnits, ratio } from './decimal.js'
import type { ReadyStudy, Results } from './types.js'

/** How many sub-controls each of the 20 CIS Controls has in version 7.1. */
const COUNTS = [8, 10, 7, 9, 5, 8, 10, 8, 5, 5, 7, 12, 9, 9, 10, 13, 9, 11, 8, 8]

export const SUB_CONTROLS = COUNTS.flatMap((count, control) =>
  Array.from({ length: count }, (_, index) => `${control + 1}.${index + 1}`),
)

export const ADOPTION_COLUMNS = ['sub-control', 'implemented']
export const LOSS_COLUMNS = ['loss (USD)', ...[1, 2, 3, 4, 5].map((at) => `sub-control ${at}`)]

export const LOSS_FLOOR_CENTS = 500_000n
export const MAX_LOSS_CENTS = 10n ** 13n
/** One to five shares each divide it. */
export const PARTS_OF_A_CENT = 60n

/**
 * The most that one party puts in each cell. Adoption has a cell for each sub-control. Losses
 * have one for the incidents, and then one for each sub-control's sixtieths of a cent.
 */
export function readyBounds({ template, maxRows }: ReadyStudy): bigint[] {
  if (template === 'cis-adoption') return SUB_CONTROLS.map(() => 1n)
  const rows = BigInt(maxRows)
  return [rows, ...SUB_CONTROLS.map(() => rows * MAX_LOSS_CENTS * PARTS_OF_A_CENT)]
}

export function adoptionResults(cells: readonly bigint[], contributors: number): Results {
  const rows = contributors * SUB_CONTROLS.length
  const total = sum(cells)
  return {
    rows,
    totals: { implemented: String(total) },
    means: { implemented: ratio(total, BigInt(rows)) },
    contributors,
    adoption: SUB_CONTROLS.map((subControl, index) => ({
      subControl,
      parties: Number(cells[index]),
      rate: ratio(cells[index], BigInt(contributors)),
    })),
  }
}

export function lossResults([rows, ...shares]: readonly bigint[], contributors: number): Results {
  const dollars = (parts: bigint) =>
    formatUnits((parts + PARTS_OF_A_CENT / 2n) / PARTS_OF_A_CENT, 2)
  return {
    rows: Number(rows),
    totals: { loss: dollars(sum(shares)) },
    means: { loss: ratio(sum(shares), rows * PARTS_OF_A_CENT * 100n) },
    contributors,
    losses: SUB_CONTROLS.map((subControl, index) => ({
      subControl,
      loss: dollars(shares[index]),
      sixtieths: String(shares[index]),
    })),
  }
}

function sum(cells: readonly bigint[]): bigint {
  return cells.reduce((total, cell) => total + cell, 0n)
}

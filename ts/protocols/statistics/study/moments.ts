import { powerOfTen, ratio } from './decimal.js'
import { type Field, type Layout, ROWS_CELL } from './layout.js'
import type { Regression } from './types.js'

/** Covariances and least squares in whole numbers, with one rounding at the end. */
export class Moments {
  private readonly rows: bigint

  constructor(
    private readonly layout: Layout,
    private readonly cells: readonly bigint[],
  ) {
    this.rows = cells[ROWS_CELL]
  }

  /** Of a sample, so over rows - 1. */
  covariance(left: Field, right: Field): number | null {
    const unit = powerOfTen(left.decimals + right.decimals)
    return ratio(this.scatter(left, right), this.rows * (this.rows - 1n) * unit)
  }

  regression(of: Field, on: readonly Field[]): Regression {
    const equations = on.map((left) => [...on, of].map((right) => this.scatter(left, right)))
    const { numerators, determinant } = solve(equations)
    const weighted = (term: (field: Field) => bigint) =>
      on.reduce((sum, field, index) => sum + numerators[index] * term(field), 0n)
    const denominator = determinant * powerOfTen(of.decimals)
    const slope = ({ decimals }: Field, index: number) =>
      ratio(numerators[index] * powerOfTen(decimals), denominator)
    const intercept = this.total(of) * determinant - weighted((field) => this.total(field))
    const explained = weighted((field) => this.scatter(field, of))
    return {
      of: of.name,
      intercept: ratio(intercept, denominator * this.rows),
      slopes: Object.fromEntries(on.map((field, index) => [field.name, slope(field, index)])),
      rSquared: ratio(explained, determinant * this.scatter(of, of)),
    }
  }

  /** The rows times the sum of the products of deviations. The offsets by the minimum cancel. */
  private scatter(left: Field, right: Field): bigint {
    const { cells, layout } = this
    const sums = cells[layout.sumCell(left)] * cells[layout.sumCell(right)]
    return this.rows * cells[layout.productCell(left, right)] - sums
  }

  private total(field: Field): bigint {
    return this.cells[this.layout.sumCell(field)] + this.rows * field.min
  }
}

/**
 * Bareiss's elimination, in which every division is exact. The matrix is positive semidefinite,
 * so a zero pivot means that it is singular, and no rows need swapping.
 */
function solve(equations: bigint[][]): { numerators: bigint[]; determinant: bigint } {
  let rows = equations
  let determinant = 1n
  for (let step = 0; step < rows.length && determinant !== 0n; step++) {
    const pivots = rows[step]
    const eliminate = (row: bigint[]) =>
      row.map((entry, column) => (entry * pivots[step] - row[step] * pivots[column]) / determinant)
    rows = rows.map((row) => (row === pivots ? row : eliminate(row)))
    determinant = pivots[step]
  }
  return { numerators: rows.map((row) => row[rows.length]), determinant }
}

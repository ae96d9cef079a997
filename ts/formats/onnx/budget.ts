import type { Affine } from '../../compiler/affine.js'
import type { SparseMatrix } from '../../compiler/graph.js'
import { productSteps } from '../../compiler/sparse-matrix.js'
import { tooLarge } from './failures.js'
import { MAX_TOTAL_VALUES } from './limits.js'

/** A multiply-add costs about this share of making and storing an entry. */
const STEP_COST = 1 / 8

/** Bounds the work of loading a model: many nodes, each within its limits, could take hours. */
export class Budget {
  private spent = 0

  chargeValue(value: Affine): void {
    this.charge(value.size + value.entries)
  }

  /** Call before `value.transform(matrix)`. */
  chargeTransform(value: Affine, matrix: SparseMatrix): void {
    this.charge(matrix.column.length)
    for (const term of value.terms.values()) {
      this.charge(STEP_COST * (matrix.column.length + productSteps(matrix, term)))
    }
  }

  charge(amount: number): void {
    this.spent += amount
    if (this.spent > MAX_TOTAL_VALUES) {
      throw tooLarge(
        `The model's nodes handle more than ${MAX_TOTAL_VALUES} values in all. Use a smaller ` +
          'model, or put activations between large linear layers.',
      )
    }
  }
}

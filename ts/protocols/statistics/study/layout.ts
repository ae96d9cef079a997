// Which sum each cell of a study holds. Parties must agree on it, so the order can never change.
import { CipherloomError } from '../../../runtime/errors.js'
import { type Scale, scaleOf } from './columns.js'
import { toUnits } from './decimal.js'
import type { Column, TableStudy } from './types.js'

const MAX_CELLS = 100_000

export const ROWS_CELL = 0

/**
 * A column's place in a row. A row holds each amount less its column's minimum, so that no cell
 * is negative, and each category as its position in the list.
 */
export interface Field extends Scale {
  readonly name: string
  readonly index: number
  /** Empty for numbers. */
  readonly labels: readonly string[]
}

export interface Histogram {
  readonly field: Field
  /** Less the column's minimum, as the values are. */
  readonly lowerEdges: readonly bigint[]
  readonly firstCell: number
}

/** Each group has a cell for its rows and then one for each total. The last key varies fastest. */
export interface Grouping {
  readonly by: readonly Field[]
  readonly totals: readonly Field[]
  readonly size: number
  readonly firstCell: number
}

export class Layout {
  /** The most that one row adds to each cell. */
  readonly bounds: bigint[] = [1n]
  readonly sums = new Map<Field, number>()
  readonly products = new Map<string, { left: Field; right: Field; cell: number }>()
  readonly counts: Grouping[]
  readonly histograms: Histogram[]
  readonly groups: Grouping[]
  private readonly fields: ReadonlyMap<string, Field>

  constructor(study: TableStudy) {
    this.fields = new Map(study.columns.map((column, at) => [column.name, fieldOf(column, at)]))
    const isCategory = (name: string) => study.columns[this.field(name).index].type === 'category'
    for (const name of study.totals) if (!isCategory(name)) this.addSum(this.field(name))
    this.counts = study.totals.filter(isCategory).map((name) => this.addGrouping([name], []))
    for (const name of study.variances) this.addProducts([name])
    this.addProducts(study.covariances)
    for (const { of, on } of study.regressions) this.addProducts([...on, of])
    this.histograms = study.histograms.map(({ column, edges }) => this.addHistogram(column, edges))
    this.groups = study.groups.map(({ by, totals }) => this.addGrouping(by, totals))
  }

  field(name: string): Field {
    return this.fields.get(name) as Field
  }

  sumCell(field: Field): number {
    return this.sums.get(field) as number
  }

  productCell(left: Field, right: Field): number {
    return this.products.get(pairKey(left, right))?.cell as number
  }

  /** Adds a run of cells `times` over, and gives the index of the first. */
  private addCells(bounds: readonly bigint[], times = 1): number {
    const first = this.bounds.length
    if (first + bounds.length * times > MAX_CELLS) {
      throw new CipherloomError(
        'LIMIT_EXCEEDED',
        `The study needs more than ${MAX_CELLS} cells. Ask for fewer groups, bins or covariances.`,
      )
    }
    for (let time = 0; time < times; time++) this.bounds.push(...bounds)
    return first
  }

  private addSum(field: Field): void {
    if (!this.sums.has(field)) this.sums.set(field, this.addCells([span(field)]))
  }

  private addProducts(names: readonly string[]): void {
    const fields = names.map((name) => this.field(name))
    fields.forEach((left, index) => {
      this.addSum(left)
      for (const right of fields.slice(0, index + 1)) {
        const key = pairKey(left, right)
        if (this.products.has(key)) continue
        this.products.set(key, { left, right, cell: this.addCells([span(left) * span(right)]) })
      }
    })
  }

  private addHistogram(name: string, edges: readonly string[]): Histogram {
    const field = this.field(name)
    const lowerEdges = edges
      .slice(0, -1)
      .map((edge) => (toUnits(edge, field.decimals) as bigint) - field.min)
    return { field, lowerEdges, firstCell: this.addCells([1n], lowerEdges.length) }
  }

  private addGrouping(keys: readonly string[], summed: readonly string[]): Grouping {
    const by = keys.map((name) => this.field(name))
    const totals = summed.map((name) => this.field(name))
    const size = by.reduce((product, { labels }) => product * labels.length, 1)
    return { by, totals, size, firstCell: this.addCells([1n, ...totals.map(span)], size) }
  }
}

function fieldOf(column: Column, index: number): Field {
  const { name } = column
  if (column.type !== 'category') {
    return {
      name,
      index,
      labels: column.type === 'yes/no' ? ['No', 'Yes'] : [],
      ...scaleOf(column),
    }
  }
  const labels = column.categories
  return { name, index, labels, min: 0n, max: BigInt(labels.length - 1), decimals: 0 }
}

function span({ min, max }: Field): bigint {
  return max - min
}

function pairKey({ index: left }: Field, { index: right }: Field): string {
  return `${Math.min(left, right)} ${Math.max(left, right)}`
}

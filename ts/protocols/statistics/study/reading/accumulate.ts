import { type Layout, ROWS_CELL } from '../layout.js'

/** Gives the function that adds one row, as `Field` describes it, to the cells. */
export function accumulator(layout: Layout, cells: bigint[]): (row: readonly bigint[]) => void {
  const sums = [...layout.sums]
  const products = [...layout.products.values()]
  const groupings = [...layout.counts, ...layout.groups]
  return (row) => {
    cells[ROWS_CELL]++
    for (const [{ index }, cell] of sums) cells[cell] += row[index]
    for (const { left, right, cell } of products) cells[cell] += row[left.index] * row[right.index]
    for (const { field, lowerEdges, firstCell } of layout.histograms) {
      cells[firstCell + binOf(row[field.index], lowerEdges)]++
    }
    for (const { by, totals, firstCell } of groupings) {
      const group = by.reduce((at, { index, labels }) => at * labels.length + Number(row[index]), 0)
      let cell = firstCell + group * (1 + totals.length)
      cells[cell]++
      for (const { index } of totals) cells[++cell] += row[index]
    }
  }
}

function binOf(value: bigint, lowerEdges: readonly bigint[]): number {
  let low = 0
  let high = lowerEdges.length - 1
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if (lowerEdges[middle] <= value) low = middle
    else high = middle - 1
  }
  return low
}

import { checkInteger, invalidArgument } from '../../../runtime/arguments.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { partyBounds } from './cells.js'
import { adoptionResults, lossResults } from './cis.js'
import { formatUnits, powerOfTen, ratio } from './decimal.js'
import { type Field, type Grouping, Layout, ROWS_CELL } from './layout.js'
import { Moments } from './moments.js'
import type { Results, Study, Summary, TableStudy } from './types.js'

export { resultsToCsv, templateCsv } from './export.js'
export type { Results } from './types.js'

/** `cells` are one party's, for a preview, or the sums of `contributors` parties' cells. */
export function resultsOf(study: Study, cells: readonly bigint[], contributors: number): Results {
  checkInteger(contributors, 'contributors', 1, study.parties)
  const bounds = partyBounds(study)
  if (cells.length !== bounds.length) {
    throw invalidArgument(`The study has ${bounds.length} cells, not ${cells.length}.`)
  }
  if (cells.some((cell, index) => cell < 0n || cell > bounds[index] * BigInt(contributors))) {
    throw new CipherloomError(
      'OUT_OF_RANGE',
      "A total is more than the study's ranges allow, so an input broke them. Start a new study.",
    )
  }
  if (!study.template) return tableResults(study, cells, contributors)
  return (study.template === 'cis-adoption' ? adoptionResults : lossResults)(cells, contributors)
}

function tableResults(study: TableStudy, cells: readonly bigint[], contributors: number): Results {
  const layout = new Layout(study)
  const moments = new Moments(layout, cells)
  const fields = (names: readonly string[]) => names.map((name) => layout.field(name))
  const summed = fields(study.totals).filter((field) => layout.sums.has(field))
  const related = fields(study.covariances)
  const requested = {
    counts: Object.fromEntries(
      layout.counts.map((grouping) => [
        grouping.by[0].name,
        groupsOf(grouping, cells).map(({ key, rows }) => ({ category: key[0], rows })),
      ]),
    ),
    variances: byColumn(fields(study.variances), (field) => moments.covariance(field, field)),
    histograms: layout.histograms.map(({ field, lowerEdges, firstCell }, index) => ({
      column: field.name,
      edges: [...study.histograms[index].edges],
      counts: cells.slice(firstCell, firstCell + lowerEdges.length).map(Number),
    })),
    groups: layout.groups.map((grouping) => ({
      by: grouping.by.map(({ name }) => name),
      groups: groupsOf(grouping, cells),
    })),
    covariances: byColumn(related, (left) =>
      byColumn(related, (right) => moments.covariance(left, right)),
    ),
    regressions: study.regressions.map(({ of, on }) =>
      moments.regression(layout.field(of), fields(on)),
    ),
  } satisfies Partial<Results>
  return {
    ...summarize(cells[ROWS_CELL], summed, (field) => cells[layout.sumCell(field)]),
    contributors,
    ...Object.fromEntries(
      Object.entries(requested).filter(([, part]) => Object.keys(part).length > 0),
    ),
  }
}

function groupsOf({ by, totals, size, firstCell }: Grouping, cells: readonly bigint[]) {
  return Array.from({ length: size }, (_, group) => {
    const cell = firstCell + group * (1 + totals.length)
    let stride = size
    const key = by.map(({ labels }) => {
      stride /= labels.length
      return labels[Math.floor(group / stride) % labels.length]
    })
    return { key, ...summarize(cells[cell], totals, (_, index) => cells[cell + 1 + index]) }
  })
}

type OfField<Value> = (field: Field, index: number) => Value

function summarize(rows: bigint, fields: readonly Field[], offsetSum: OfField<bigint>): Summary {
  const total: OfField<bigint> = (field, index) => offsetSum(field, index) + rows * field.min
  return {
    rows: Number(rows),
    totals: byColumn(fields, (field, at) => formatUnits(total(field, at), field.decimals)),
    means: byColumn(fields, (field, at) =>
      ratio(total(field, at), rows * powerOfTen(field.decimals)),
    ),
  }
}

/** Object.fromEntries keeps a name such as __proto__ as data. */
function byColumn<Value>(fields: readonly Field[], value: OfField<Value>): Record<string, Value> {
  return Object.fromEntries(fields.map((field, index) => [field.name, value(field, index)]))
}

// Results and blank sheets as CSV. Names come from whoever made the study, so none may be a formula.
import { invalidArgument } from '../../../runtime/arguments.js'
import { ADOPTION_COLUMNS, LOSS_COLUMNS, SUB_CONTROLS } from './cis.js'
import { checkStudy } from './definition.js'
import type { Results, Study, Summary } from './types.js'

type Line = readonly [
  statistic: string,
  column: string,
  detail: string,
  value: string | number | null,
]

/** One value on each line, under the header statistic, column, detail, value. */
export function resultsToCsv(results: Results): string {
  if (!results?.totals || !results.means)
    throw invalidArgument(
      'resultsToCsv takes what waitForResults gave, or the `results` of a preview.',
    )
  const lines = [...linesOf(results)].map(([statistic, column, detail, value]) => [
    statistic,
    textCell(column),
    textCell(detail),
    /^-?\d[\d.e+-]*$/.test(String(value)) ? String(value) : textCell(String(value ?? '')),
  ])
  return toCsv([['statistic', 'column', 'detail', 'value'], ...lines])
}

/** The sheet for a party to fill in. */
export function templateCsv(study: Study): string {
  const checked = checkStudy(study)
  if (!checked.template) return toCsv([checked.columns.map(({ name }) => textCell(name))])
  if (checked.template === 'cis-losses') return toCsv([LOSS_COLUMNS])
  return toCsv([ADOPTION_COLUMNS, ...SUB_CONTROLS.map((subControl) => [asText(subControl), ''])])
}

function* linesOf(results: Results): Generator<Line> {
  yield ['contributors', '', '', results.contributors]
  yield* summaryLines(results, '')
  for (const [column, counts] of Object.entries(results.counts ?? {})) {
    for (const { category, rows } of counts) yield ['count', column, category, rows]
  }
  for (const [column, variance] of Object.entries(results.variances ?? {})) {
    yield ['variance', column, '', variance]
  }
  for (const { column, edges, counts } of results.histograms ?? []) {
    for (const [bin, count] of counts.entries())
      yield ['histogram', column, binLabel(edges, bin), count]
  }
  for (const { by, groups } of results.groups ?? []) {
    for (const group of groups) {
      yield* summaryLines(group, by.map((name, at) => `${name}: ${group.key[at]}`).join(', '))
    }
  }
  for (const [left, row] of Object.entries(results.covariances ?? {})) {
    for (const [right, covariance] of Object.entries(row))
      yield ['covariance', left, right, covariance]
  }
  for (const { of, intercept, slopes, rSquared } of results.regressions ?? []) {
    const model = `${of} on ${Object.keys(slopes).join(', ')}`
    yield ['intercept', model, '', intercept]
    for (const [predictor, slope] of Object.entries(slopes))
      yield ['slope', model, predictor, slope]
    yield ['r squared', model, '', rSquared]
  }
  for (const { subControl, parties, rate } of results.adoption ?? []) {
    yield ['count', 'implemented', asText(subControl), parties]
    yield ['rate', 'implemented', asText(subControl), rate]
  }
  for (const { subControl, loss } of results.losses ?? [])
    yield ['total', 'loss', asText(subControl), loss]
}

function* summaryLines({ rows, totals, means }: Summary, detail: string): Generator<Line> {
  yield ['rows', '', detail, rows]
  for (const [column, total] of Object.entries(totals)) {
    yield ['total', column, detail, total]
    yield ['mean', column, detail, means[column]]
  }
}

/** Such as [0, 10), or [10, 20] for the last bin. */
export function binLabel(edges: readonly string[], bin: number): string {
  return `[${edges[bin]}, ${edges[bin + 1]}${bin === edges.length - 2 ? ']' : ')'}`
}

/** A spreadsheet would read a bare 2.10 as 2.1, or as a date. */
function asText(subControl: string): string {
  return `CIS ${subControl}`
}

/** Where the list separator is a semicolon, a spreadsheet starts a new cell after each one. */
function textCell(text: string): string {
  const safe = text.replace(/(^|;)(?=[\s"]*[-+=@\uff0d\uff0b\uff1d\uff20])/g, "$1'")
  return /[",;|\t\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe
}

function toCsv(rows: readonly (readonly string[])[]): string {
  const text = rows.map((cells) => `${cells.join(',')}\r\n`).join('')
  // Excel reads UTF-8 only after a byte-order mark.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text
}

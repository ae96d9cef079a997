// From the form's fields to a definition, and from the library's errors back to the form's words.
import type { ColumnDraft } from './column-row.js'

export interface Draft {
  readonly title: string
  readonly names: string
  readonly threshold: string
  readonly minParties: string
  readonly template: string
  readonly columns: readonly ColumnDraft[]
}

const YES_NO = new Map([
  ['yes', true],
  ['no', false],
])
const FIELD_NAMES: Record<string, string> = {
  min: 'lowest value',
  max: 'highest value',
  decimals: 'number of decimals',
  default: 'value for an empty cell',
  categories: 'list of categories',
}

const linesOf = (text: string) => text.split('\n').flatMap((line) => line.trim() || [])
/** Anything else is passed on as typed, for the library to refuse. */
const count = (text: string) => (/^\d+$/.test(text) ? Number(text) : text || undefined)

/** Checks nothing, so that an unfinished form can be taken on as JSON. */
export function definitionOf({ title, template, columns, ...draft }: Draft): object {
  const names = linesOf(draft.names)
  const terms = {
    title: title || undefined,
    parties: names.length,
    names,
    threshold: count(draft.threshold),
    minParties: count(draft.minParties),
  }
  if (template) return { ...terms, template }
  const amounts = columns.filter(({ type }) => type !== 'category')
  const named = (chosen: readonly ColumnDraft[]) => chosen.map(({ name }) => name)
  const on = named(amounts.filter(({ regression }) => regression === 'on'))
  return {
    ...terms,
    columns: columns.map(columnOf),
    totals: named(columns.filter(({ total }) => total)),
    variances: named(amounts.filter(({ variance }) => variance)),
    histograms: columns
      .filter(({ type, histogram }) => type === 'number' && histogram)
      .map(histogramOf),
    groups: named(columns.filter(({ type, group }) => type !== 'number' && group)),
    covariances: named(amounts.filter(({ covariance }) => covariance)),
    regressions: named(amounts.filter(({ regression }) => regression === 'of')).map((of) => ({
      of,
      on,
    })),
  }
}

function columnOf({ name, type, min, max, decimals, categories, standIn }: ColumnDraft): object {
  const common = { name, type, default: standIn || undefined }
  if (type === 'number') return { ...common, min, max, decimals: count(decimals) }
  if (type === 'category') return { ...common, categories: linesOf(categories) }
  return { ...common, default: YES_NO.get(standIn.toLowerCase()) ?? common.default }
}

function histogramOf({ name, histogram }: ColumnDraft): object {
  // A bare comma may be a thousands separator, so it never splits two edges.
  const edges = histogram.split(/[,;]?\s+|;/)
  return edges.length > 1 ? { column: name, edges } : { column: name, bins: count(histogram) }
}

/** What the library would take, or would refuse in words that the form doesn't use. */
export function checkDraft({ names, template, columns }: Draft): void {
  if (linesOf(names).length < 2) throw new Error('Name at least two parties, one on each line.')
  if (template) return
  if (columns.length === 0) throw new Error('Add a column.')
  const unnamed = columns.findIndex(({ name }) => !name)
  if (unnamed >= 0) throw new Error(`Give column ${unnamed + 1} its name.`)
  const has = (role: string) =>
    columns.some(({ type, regression }) => type !== 'category' && regression === role)
  if (has('of') !== has('on'))
    throw new Error('A regression needs a predicted column and at least one predictor.')
}

export function inFormWords(message: string, { columns }: Draft): string {
  const charted = columns.filter(({ type, histogram }) => type === 'number' && histogram)
  return message
    .replace(
      /^columns\.(.*?)\.(min|max|decimals|default|categories)(\[\d+\])? /,
      (_, name, field) => `The ${FIELD_NAMES[field]} of "${name}" `,
    )
    .replace(
      /^histograms\[(\d+)\]\.(bins|edges)(\[\d+\])?/,
      (_, at, field, one) =>
        `${one ? 'Each of the' : 'The'} histogram ${field === 'bins' ? 'bars' : field} of "${charted[at].name}"`,
    )
    .replace(/^threshold/, 'The parties needed to decrypt')
    .replace(/^minParties/, 'The fewest parties that must submit')
    .replace(/^names\[(\d+)\]/, (_, at) => `The name of party ${Number(at) + 1}`)
    .replace(/^(names|columns|parties) /, 'The list of $1 ')
    .replace(/^title/, 'The title')
    .replace('its min to its max', 'its lowest to its highest value')
    .replace('below its max', 'below its highest value')
    .replace('such as 1000 or "-12.50"', 'such as 1000 or -12.50, with no separators')
    .replace(/(empty cell of ".*" must be) one of true, false/, '$1 yes or no')
}

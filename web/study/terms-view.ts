// A study's definition in plain words: what it asks of each party, and what it reveals.
import type { Study } from 'cipherloom/statistics'
import { element } from '../shared/dom.js'
import { formatExact } from './results/numbers.js'

type TableStudy = Extract<Study, { columns: unknown }>

const READY = {
  'cis-adoption': {
    asks: ['For each of the 171 CIS sub-controls, whether you have implemented it'],
    reveals: ['How many parties have implemented each sub-control'],
  },
  'cis-losses': {
    asks: ['For each incident, its loss in US dollars and up to five sub-controls that failed'],
    reveals: [
      'The number of incidents of USD 5,000 or more, and their total loss',
      "Each sub-control's equal share of those losses",
    ],
  },
}

const list = (names: readonly string[]) => new Intl.ListFormat('en').format(names)

export function termsOf(study: Study): HTMLElement {
  const { asks, reveals } = study.template
    ? READY[study.template]
    : { asks: study.columns.map(describeColumn), reveals: revealedBy(study) }
  return element(
    'div',
    { className: 'terms' },
    ...part('Each sheet holds', asks),
    ...part('Every party learns, over all sheets together', reveals),
    ...part('Rules', rulesOf(study)),
  )
}

function part(title: string, lines: readonly string[]): HTMLElement[] {
  const items = lines.map((line) => element('li', {}, line))
  return [element('h3', {}, title), element('ul', {}, ...items)]
}

function describeColumn(column: TableStudy['columns'][number]): string {
  const standIn = column.default === true ? 'yes' : column.default === false ? 'no' : column.default
  const empty = standIn === undefined ? '' : `; an empty cell counts as ${standIn}`
  if (column.type === 'yes/no') return `${column.name}: yes or no${empty}`
  if (column.type === 'category')
    return `${column.name}: one of ${column.categories.join(', ')}${empty}`
  const kind = column.decimals === 0 ? 'a whole number' : 'a number'
  return `${column.name}: ${kind} from ${formatExact(column.min)} to ${formatExact(column.max)}${empty}`
}

function revealedBy(study: TableStudy): string[] {
  const categorical = new Set(
    study.columns.flatMap(({ name, type }) => (type === 'category' ? [name] : [])),
  )
  const about = (words: string, names: readonly string[]) =>
    names.length > 0 ? [`${words} ${list(names)}`] : []
  const summed = study.totals.filter((name) => !categorical.has(name))
  const counted = study.totals.filter((name) => categorical.has(name))
  return [
    'The number of rows',
    ...about('The total and mean of', summed),
    ...about('The rows in each category of', counted),
    ...about('The total, mean and variance of', study.variances),
    ...study.histograms.map(
      ({ column, edges }) => `The rows in each of ${edges.length - 1} ranges of ${column}`,
    ),
    ...study.groups.map(({ by, totals }) =>
      [`By ${list(by)}: the rows`, ...about('and the total of', totals)].join(', '),
    ),
    ...about('The totals and covariances of', study.covariances),
    ...study.regressions.map(
      ({ of, on }) => `A regression of ${of} on ${list(on)}, with their totals and covariances`,
    ),
  ]
}

function rulesOf({ names, parties, threshold, minParties }: Study): string[] {
  const decryption =
    threshold === parties
      ? `All ${parties} are needed to decrypt.`
      : `Any ${threshold} can decrypt. If that many conspire, they can read another's totals.`
  return [
    `The parties are ${list(names)}.`,
    decryption,
    minParties === parties ? 'All must submit.' : `It may close once ${minParties} have submitted.`,
    minParties === 2
      ? "With two inputs, each of those parties can subtract its own and learn the other's."
      : 'A result that rests on few rows, or on one party, can give them away.',
    "Nobody can check that another party's figures are true or in range.",
  ]
}

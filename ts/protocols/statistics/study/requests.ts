import { checkInteger, invalidArgument } from '../../../runtime/arguments.js'
import {
  checkAmount,
  checkDistinct,
  checkFields,
  checkList,
  checkText,
  type Fields,
} from './checks.js'
import { MAX_COLUMNS, scaleOf } from './columns.js'
import { formatUnits } from './decimal.js'
import type { Column, NumberColumn, Requests } from './types.js'

export const REQUESTS = [
  'totals',
  'variances',
  'histograms',
  'groups',
  'covariances',
  'regressions',
]

const MAX_REQUESTS = 1000
const MAX_BINS = 10_000
const MAX_GROUP_COLUMNS = 4
const MAX_COVARIANCE_COLUMNS = 400
// Exact elimination costs about the fifth power of the number of predictors.
const MAX_PREDICTORS = 30
const MAX_REGRESSIONS = 20

const AMOUNTS = ['number', 'yes/no'] as const

/** Checks which results a study asks for. */
export function checkRequests(fields: Fields, columns: readonly Column[]): Requests {
  const finder = new ColumnFinder(columns)
  const list = <Item>(field: string, most: number, check: (given: unknown, at: string) => Item) =>
    checkList(fields[field] ?? [], field, [0, most], check)
  const everyName = columns.map(({ name }) => name)
  const totals = finder.names(fields.totals ?? everyName, 'totals', [...AMOUNTS, 'category'])
  const summed = totals.filter((name) => finder.byName.get(name)?.type !== 'category')
  return {
    totals,
    variances: finder.names(fields.variances ?? [], 'variances', AMOUNTS),
    histograms: list('histograms', MAX_REQUESTS, (given, at) => checkHistogram(given, at, finder)),
    groups: list('groups', MAX_REQUESTS, (given, at) => checkGroup(given, at, finder, summed)),
    covariances: finder.names(fields.covariances ?? [], 'covariances', AMOUNTS, [
      0,
      MAX_COVARIANCE_COLUMNS,
    ]),
    regressions: list('regressions', MAX_REGRESSIONS, (given, at) =>
      checkRegression(given, at, finder),
    ),
  }
}

class ColumnFinder {
  readonly byName: ReadonlyMap<string, Column>

  constructor(columns: readonly Column[]) {
    this.byName = new Map(columns.map((column) => [column.name, column]))
  }

  column(given: unknown, place: string, types: readonly Column['type'][]): Column {
    const name = checkText(given, place)
    const column = this.byName.get(name)
    if (!column) throw invalidArgument(`${place} is "${name}", which is not among the columns.`)
    if (types.includes(column.type)) return column
    throw invalidArgument(
      `${place} needs a ${types.join(' or ')} column, but "${name}" is a ${column.type} column.`,
    )
  }

  names(
    given: unknown,
    place: string,
    types: readonly Column['type'][],
    lengths: readonly [number, number] = [0, MAX_COLUMNS],
  ): string[] {
    const names = checkList(given, place, lengths, (name, at) => this.column(name, at, types).name)
    return checkDistinct(names, place)
  }
}

function checkHistogram(given: unknown, place: string, finder: ColumnFinder) {
  const fields = checkFields(given, ['column', 'bins', 'edges'], place)
  const column = finder.column(fields.column, `${place}.column`, ['number']) as NumberColumn
  const { min, max, decimals } = scaleOf(column)
  let edges: bigint[]
  if (fields.edges === undefined) {
    const most = Math.min(MAX_BINS, Number(max - min))
    const bins = checkInteger(fields.bins ?? Math.min(10, most), `${place}.bins`, 1, most)
    // Rounding an edge up to a whole unit moves no value to another bin.
    const edge = (index: bigint) => min + ((max - min) * index + BigInt(bins - 1)) / BigInt(bins)
    edges = Array.from({ length: bins + 1 }, (_, index) => edge(BigInt(index)))
  } else {
    if (fields.bins !== undefined) throw invalidArgument(`${place} takes bins or edges, not both.`)
    edges = checkList(fields.edges, `${place}.edges`, [2, MAX_BINS + 1], (edge, at) =>
      checkAmount(edge, at, decimals),
    )
    const rises = edges.every((edge, index) => index === 0 || edge > edges[index - 1])
    if (!rises || edges[0] > min || edges[edges.length - 1] < max) {
      throw invalidArgument(
        `${place}.edges must rise, and cover the column's range of ${column.min} to ${column.max}.`,
      )
    }
  }
  return { column: column.name, edges: edges.map((edge) => formatUnits(edge, decimals)) }
}

function checkGroup(given: unknown, place: string, finder: ColumnFinder, summed: string[]) {
  const fields: Fields =
    typeof given === 'string' ? { by: given } : checkFields(given, ['by', 'totals'], place)
  const listed = typeof fields.by === 'string' ? [fields.by] : fields.by
  const by = finder.names(listed, `${place}.by`, ['category', 'yes/no'], [1, MAX_GROUP_COLUMNS])
  const totals = fields.totals ?? summed.filter((name) => !by.includes(name))
  return { by, totals: finder.names(totals, `${place}.totals`, AMOUNTS) }
}

function checkRegression(given: unknown, place: string, finder: ColumnFinder) {
  const fields = checkFields(given, ['of', 'on'], place)
  const of = finder.column(fields.of, `${place}.of`, AMOUNTS).name
  const on = finder.names(fields.on, `${place}.on`, AMOUNTS, [1, MAX_PREDICTORS])
  if (on.includes(of))
    throw invalidArgument(`${place} predicts "${of}" from itself. Take it out of "on".`)
  return { of, on }
}

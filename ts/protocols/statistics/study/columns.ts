import { checkChoice, checkInteger, invalidArgument } from '../../../runtime/arguments.js'
import {
  checkAmount,
  checkDistinct,
  checkFields,
  checkList,
  checkText,
  type Fields,
} from './checks.js'
import { formatUnits, toUnits } from './decimal.js'
import type { CategoryColumn, Column, NumberColumn, YesNoColumn } from './types.js'

export const MAX_COLUMNS = 10_000
const MAX_CATEGORIES = 100_000
const MAX_DECIMALS = 12

const FIELDS = {
  number: ['type', 'min', 'max', 'decimals', 'default'],
  'yes/no': ['type', 'default'],
  category: ['type', 'categories', 'default'],
}

/** Takes an object by name or a list. Gives a list, whose order no JSON writer changes. */
export function checkColumns(given: unknown): Column[] {
  if (typeof given !== 'object' || given === null) {
    throw invalidArgument(
      'A study needs "columns", such as { "loss": { "min": 0, "max": 1000 } }, or a "template".',
    )
  }
  const entries = Array.isArray(given) ? given.map(splitName) : Object.entries(given)
  const columns = checkList(entries, 'columns', [1, MAX_COLUMNS], (entry, place) => {
    const [name, fields] = (entry ?? []) as unknown[]
    return checkColumn(checkText(name, `The name of ${place}`), fields)
  })
  checkDistinct(
    columns.map(({ name }) => name),
    'columns',
  )
  return columns
}

function splitName(column: unknown): unknown[] {
  const { name, ...fields } = Object(column)
  return [name, fields]
}

function checkColumn(name: string, given: unknown): Column {
  const place = `columns.${name}`
  const { type: stated, categories } = Object(given)
  const implied = categories === undefined ? 'number' : 'category'
  const type = checkChoice(stated ?? implied, `${place}.type`, [
    'number',
    'yes/no',
    'category',
  ] as const)
  const fields = checkFields(given, FIELDS[type], place)
  if (type === 'number') return checkNumbers(name, fields, place)
  if (type === 'category') return checkCategories(name, fields, place)
  if (fields.default === undefined) return { name, type }
  return { name, type, default: checkChoice(fields.default, `${place}.default`, [true, false]) }
}

function checkNumbers(name: string, fields: Fields, place: string): NumberColumn {
  const decimals = checkInteger(fields.decimals ?? 0, `${place}.decimals`, 0, MAX_DECIMALS)
  const min = checkAmount(fields.min, `${place}.min`, decimals)
  const max = checkAmount(fields.max, `${place}.max`, decimals)
  if (min >= max) throw invalidArgument(`${place}.min must be below its max.`)
  const range = { min: formatUnits(min, decimals), max: formatUnits(max, decimals) }
  const column = { name, type: 'number', ...range, decimals } as const
  if (fields.default === undefined) return column
  const standIn = checkAmount(fields.default, `${place}.default`, decimals)
  if (standIn < min || standIn > max) {
    throw invalidArgument(`${place}.default must be from its min to its max.`)
  }
  return { ...column, default: formatUnits(standIn, decimals) }
}

function checkCategories(name: string, fields: Fields, place: string): CategoryColumn {
  const listed = checkList(fields.categories, `${place}.categories`, [1, MAX_CATEGORIES], checkText)
  const categories = checkDistinct(listed, `${place}.categories`)
  const column = { name, type: 'category', categories } as const
  if (fields.default === undefined) return column
  if (!categories.includes(fields.default as string)) {
    throw invalidArgument(`${place}.default must be one of its categories.`)
  }
  return { ...column, default: fields.default as string }
}

/** A column's values in units. Yes counts as 1 and no as 0. */
export interface Scale {
  readonly min: bigint
  readonly max: bigint
  readonly decimals: number
}

export function scaleOf(column: NumberColumn | YesNoColumn): Scale {
  if (column.type === 'yes/no') return { min: 0n, max: 1n, decimals: 0 }
  const { min, max, decimals } = column
  return { min: toUnits(min, decimals) as bigint, max: toUnits(max, decimals) as bigint, decimals }
}

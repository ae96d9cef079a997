// What the checks of a study's definition share. `place` says where in it a value stands.
import { checkOptions, describeType, invalidArgument } from '../../../runtime/arguments.js'
import { foldName } from '../../../runtime/names.js'
import { isDecimal, powerOfTen, toUnits } from './decimal.js'

const MAX_TEXT_LENGTH = 200
const MAX_DIGITS = 30

export type Fields = Readonly<Record<string, unknown>>

export function checkFields(given: unknown, known: readonly string[], place: string): Fields {
  checkOptions(given, known, place)
  return given as Fields
}

/** Other parties read these texts, so they can't hold characters that hide or reorder others. */
export function checkText(given: unknown, place: string): string {
  if (typeof given !== 'string') {
    throw invalidArgument(`${place} must be text in quotes, not ${describeType(given)}.`)
  }
  const isPlain = !/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/u.test(given)
  if (isPlain && given.length <= MAX_TEXT_LENGTH && foldName(given) !== '') return given
  throw invalidArgument(
    `${place} must be one line of 1 to ${MAX_TEXT_LENGTH} characters, with no control characters.`,
  )
}

export function checkList<Item>(
  given: unknown,
  place: string,
  [least, most]: readonly [number, number],
  checkItem: (item: unknown, place: string) => Item,
): Item[] {
  if (!Array.isArray(given)) {
    throw invalidArgument(`${place} must be a list in [brackets], not ${describeType(given)}.`)
  }
  if (given.length < least || given.length > most) {
    const wanted = least === most ? least : `${least} to ${most}`
    throw invalidArgument(`${place} must have ${wanted} entries, not ${given.length}.`)
  }
  return Array.from(given, (item, index) => checkItem(item, `${place}[${index}]`))
}

/** Sheets are matched without regard to case and spacing, so names must differ in more. */
export function checkDistinct(names: string[], place: string): string[] {
  const seen = new Set<string>()
  for (const name of names) {
    if (seen.has(foldName(name))) {
      throw invalidArgument(`${place} has "${name}" twice, apart from case and spacing. Keep one.`)
    }
    seen.add(foldName(name))
  }
  return names
}

/** Gives the amount in units of its column. */
export function checkAmount(given: unknown, place: string, decimals: number): bigint {
  if (!['number', 'string'].includes(typeof given) || !isDecimal(String(given))) {
    throw invalidArgument(`${place} must be a number, such as 1000 or "-12.50".`)
  }
  const units = toUnits(String(given), decimals)
  if (units === undefined) {
    throw invalidArgument(`${place} has more than the column's ${decimals} decimals. Round it.`)
  }
  if (units > powerOfTen(MAX_DIGITS) || units < -powerOfTen(MAX_DIGITS)) {
    throw invalidArgument(`${place} has more than ${MAX_DIGITS} digits. Use a larger unit.`)
  }
  return units
}

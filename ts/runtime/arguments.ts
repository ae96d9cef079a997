// Checks of what callers pass in. Messages name a value's place and type, never a data value.
import { rawBytes } from './bytes.js'
import { CipherloomError } from './errors.js'

export function invalidArgument(message: string): CipherloomError {
  return new CipherloomError('INVALID_ARGUMENT', message)
}

/** Says what kind of thing a value is. */
export function describeType(value: unknown): string {
  if (value === null || value === undefined) return String(value)
  if (typeof value === 'number') {
    if (!Number.isFinite(value)) return String(value)
    return Number.isInteger(value) ? 'a number' : 'a fraction'
  }
  if (Array.isArray(value)) return 'an array'
  if (value instanceof Map) return 'a Map'
  if (value instanceof Promise) return 'a promise (is an await missing?)'
  return typeof value === 'object' ? 'an object' : `a ${typeof value}`
}

/** Refuses options that aren't known, so that a misspelt one isn't silently ignored. */
export function checkOptions(options: unknown, known: readonly string[], owner: string): void {
  // A promise or a Map has no entries of its own, so it would pass for no options at all.
  if (
    typeof options !== 'object' ||
    options === null ||
    Symbol.iterator in options ||
    'then' in options
  ) {
    throw invalidArgument(`${owner} takes an object of options, not ${describeType(options)}.`)
  }
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined && !known.includes(name)) {
      throw invalidArgument(`${owner} has no option "${name}". It takes ${known.join(', ')}.`)
    }
  }
}

export function checkInteger(value: unknown, name: string, least: number, most: number): number {
  const number = typeof value === 'bigint' ? Number(value) : value
  if (typeof number !== 'number' || !Number.isInteger(number) || number < least || number > most) {
    const given = typeof number === 'number' ? number : describeType(number)
    throw invalidArgument(`${name} must be an integer from ${least} to ${most}, not ${given}.`)
  }
  return number
}

export function checkChoice<Choice>(
  value: unknown,
  name: string,
  choices: readonly Choice[],
): Choice {
  if (choices.includes(value as Choice)) return value as Choice
  const listed = choices.map((choice) => JSON.stringify(choice)).join(', ')
  throw invalidArgument(`${name} must be one of ${listed}.`)
}

/** An option that is true or false, and false if it is left out. */
export function checkFlag(value: unknown, name: string): boolean {
  return checkChoice(value ?? false, name, [true, false])
}

export function checkOptionalFunction(value: unknown, name: string): void {
  if (value === undefined || typeof value === 'function') return
  throw invalidArgument(`${name} must be a function, not ${describeType(value)}.`)
}

/** A plain or a typed array. */
export function checkArray(value: unknown, name: string): ArrayLike<unknown> {
  if (Array.isArray(value) || (ArrayBuffer.isView(value) && 'length' in value)) {
    return value as ArrayLike<unknown>
  }
  throw invalidArgument(`${name} must be an array or a typed array, not ${describeType(value)}.`)
}

/** A plain view of a Uint8Array, Buffer or ArrayBuffer, from any realm. */
export function toBytes(value: unknown, name: string): Uint8Array {
  const isBuffer = Object.prototype.toString.call(value) === '[object ArrayBuffer]'
  // A buffer that was transferred to a worker is empty, and no view of it can be made.
  if ((isBuffer || ArrayBuffer.isView(value)) && (value as ArrayBuffer).byteLength === 0) {
    return new Uint8Array()
  }
  if (isBuffer) return new Uint8Array(value as ArrayBuffer)
  if (ArrayBuffer.isView(value)) return rawBytes(value)
  throw invalidArgument(`${name} must be given as a Uint8Array, not ${describeType(value)}.`)
}

import { describeType, invalidArgument } from '../../runtime/arguments.js'

export function checkReal(value: unknown, name: string, least: number, most: number): number {
  if (typeof value === 'number' && value >= least && value <= most) return value
  const given = typeof value === 'number' ? value : describeType(value)
  throw invalidArgument(`${name} must be a number from ${least} to ${most}, not ${given}.`)
}

/** For an object whose known options depend on one of its fields. */
export function checkObject(value: unknown, name: string): void {
  if (typeof value === 'object' && value !== null) return
  throw invalidArgument(`${name} must be an object, not ${describeType(value)}.`)
}

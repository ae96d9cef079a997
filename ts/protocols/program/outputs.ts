// From a flat list of results to what the traced function returned.
import type { Signature } from './manifest.js'
import type { Output, OutputPlan, OutputValue, Scalar } from './types.js'

/** The power of ten to whose multiples a decrypted output is rounded: at most its tolerance. */
export function lastPlaceOf({ tolerance }: Pick<OutputPlan, 'tolerance'>): number {
  if (tolerance === 0) return 0
  return Number(tolerance.toExponential().split('e')[1])
}

/** Digits below the tolerance are noise. They mean nothing to the user, and tell about the key. */
export function roundOutput(value: Scalar, output: OutputPlan): Scalar {
  if (typeof value === 'bigint' || !Number.isFinite(value)) return value
  const place = lastPlaceOf(output)
  const unit = Number(`1e${Math.abs(place)}`)
  return (place < 0 ? Math.round(value * unit) / unit : Math.round(value / unit) * unit) + 0
}

export function shapeOutput(
  values: readonly Scalar[],
  { outputs, form }: Signature,
  adjust: (value: Scalar, output: OutputPlan) => Scalar = (value) => value,
): Output {
  let first = 0
  const entries = outputs.map((output): [string, OutputValue] => {
    const own = values.slice(first, first + (output.length ?? 1)).map((value) => {
      const adjusted = adjust(value, output)
      return output.type === 'bigint' ? BigInt(adjusted) : Number(adjusted)
    })
    first += own.length
    return [output.name, output.length === null ? own[0] : own]
  })
  if (form === 'object') return Object.fromEntries(entries)
  return form === 'array' ? entries.map(([, value]) => value) : entries[0][1]
}

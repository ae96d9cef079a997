// What a program's outputs ask of the planner: a bound on integers, or tolerances for reals.
import type { RealGoal } from '../../compiler/planner/real/index.js'
import { explain } from '../evaluation/planning.js'
import { lastPlaceOf } from './outputs.js'
import type { Trace, TracedOutput } from './trace.js'
import type { OutputPlan } from './types.js'

/** A default tolerance is a millionth of the output's range, but never coarser than this. */
const COARSEST_DEFAULT = 1e-3
/** And no finer than this many times the rounding of doubles, or this share of the range. */
const ROUNDING_MARGIN = 2 ** 8
const FINEST_SHARE = 3e-12
/** Where that fits no parameters it grows by this factor, up to this share of the range. */
const LOOSENING = 1e3
const LOOSEST_SHARE = 1e-3
/** An integer beside reals is rounded, and this leaves as much room again. */
const INTEGER_ERROR = 0.25

export function describeOutput(
  { name, length, operation }: TracedOutput,
  tolerance: number | undefined,
  loosenings: number,
): OutputPlan {
  const { isInteger, magnitude, rounding } = operation
  if (isInteger) {
    return {
      name,
      length,
      type: magnitude > Number.MAX_SAFE_INTEGER ? 'bigint' : 'integer',
      tolerance: 0,
    }
  }
  const fitting = Math.max(
    Math.min(magnitude * 1e-6, COARSEST_DEFAULT) || COARSEST_DEFAULT,
    magnitude * FINEST_SHARE,
    rounding * ROUNDING_MARGIN,
  )
  const loosened = Math.max(
    fitting,
    Math.min(fitting * LOOSENING ** loosenings, magnitude * LOOSEST_SHARE),
  )
  const fallback = Number(`1e${lastPlaceOf({ tolerance: loosened })}`)
  return { name, length, type: 'real', tolerance: tolerance ?? fallback }
}

/** With `inClasses` it is the first of 2^31, 2^53, 2^85, 2^117, ... that is above the outputs. */
export function outputBound({ results }: Trace, inClasses: boolean): bigint {
  let bound = 1n
  for (const { low, high } of results) {
    for (const end of [...low, ...high]) {
      if (end > bound || -end > bound) bound = BigInt(end < 0 ? -end : end)
    }
  }
  if (!inClasses) return bound
  let limit = bound < 2n ** 31n ? 2n ** 31n : 2n ** 53n
  while (limit <= bound) limit <<= 32n
  return limit
}

export function realGoal({ inputs, outputs }: Trace, plans: readonly OutputPlan[]): RealGoal {
  const ranges = inputs.flatMap(({ min, max, length }) =>
    new Array<[number, number]>(length ?? 1).fill([Number(min), Number(max)]),
  )
  const tolerances = outputs.flatMap(({ operation }, i) => {
    const plan = plans[i]
    const afterRounding =
      plan.type === 'real' ? plan.tolerance - 10 ** lastPlaceOf(plan) / 2 : INTEGER_ERROR
    // Doubles round once where constants are fused, and again in the clear run that users compare with.
    const left = afterRounding - 2 * operation.rounding
    if (!(left > afterRounding / 2)) {
      throw explain({ step: operation.name, cause: 'precision' }, 'PROGRAM_TOO_LARGE')
    }
    return new Array<number>(operation.size).fill(Math.min(left, Math.max(operation.magnitude, 1)))
  })
  return { range: (element) => ranges[element], tolerance: (element) => tolerances[element] }
}

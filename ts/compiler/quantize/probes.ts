import { generateInputs, groupByDensity } from './generate.js'
import type { Range } from './types.js'

/** The inputs on which precision is measured. */
export interface Probes {
  /** One kind of input each, so that a kind on which the model does badly can't hide. */
  readonly groups: readonly (readonly ArrayLike<number>[])[]
  /** Stands in for the groups where they are too few to show how the outputs vary. */
  readonly varied?: readonly ArrayLike<number>[]
}

const GENERATED_INPUTS = 70

/** Calibration has another seed: on its own inputs the errors would look too small. */
const SEED = 1

/** Fewer samples don't show how the outputs vary. */
const LEAST_VARIED = 8

/** The samples, and generated inputs where they are missing or few. */
export function probesFor(
  inputShape: readonly number[],
  range: Range,
  samples: readonly ArrayLike<number>[] = [],
): Probes {
  if (samples.length >= LEAST_VARIED) return { groups: [samples] }
  const generated = generateInputs(inputShape, range, GENERATED_INPUTS, SEED)
  return samples.length > 0
    ? { groups: [samples], varied: generated }
    : { groups: groupByDensity(generated) }
}

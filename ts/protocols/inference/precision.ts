// How many plaintext bits a model gets.
import {
  MAX_PLAIN_MODULI,
  magnitudeCoveredBy,
  smallestPlainModuli,
} from '../../compiler/planner/plain-moduli.js'
import { canBeLossless, type Quantized, quantize } from '../../compiler/quantize/index.js'
import type { ImportedModel } from '../../formats/onnx/index.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { CompileOptions } from './types.js'

/** Bits come in steps of one more of this degree's slot primes: 16, 33, 50, 67, 86 and so on. */
const LADDER_DEGREE = 8192

// Without a tolerance, bits are added until the relative error is good. Past four primes a network
// with two squarings needs twice the degree, at several times the cost, so a fair error will do.
const GOOD_ERROR = 0.005
const FAIR_ERROR = 0.1
const CHEAP_STEPS = 4

export function quantizeModel(
  model: ImportedModel,
  { range, samples, tolerance }: CompileOptions,
  report: (share: number) => void,
): Quantized {
  let best: Quantized | null = null
  const hasWholeWeights = canBeLossless(model.graph, range)
  for (let step = 1; step <= MAX_PLAIN_MODULI; step++) {
    report(1 - 0.7 ** (step - 1))
    const maxMagnitude = magnitudeCoveredBy(smallestPlainModuli(step, LADDER_DEGREE))
    const candidate = quantize(model.graph, {
      range,
      samples,
      maxMagnitude,
      inputShape: model.inputShape,
    })
    if (!candidate) continue
    const isEnough =
      tolerance === undefined
        ? candidate.relativeError <= (step < CHEAP_STEPS ? GOOD_ERROR : FAIR_ERROR)
        : candidate.maxError <= tolerance
    // Whoever has whole weights expects whole results, and gets them if that is cheap.
    const mayGetExact = hasWholeWeights && !candidate.lossless && step < CHEAP_STEPS
    if (isEnough && !mayGetExact) return candidate
    best = candidate
  }
  throw new CipherloomError(
    'MODEL_TOO_LARGE',
    best && tolerance !== undefined
      ? `With the most plaintext bits, the model's error is still ${best.maxError.toPrecision(2)}. Use a tolerance above that, or a narrower range.`
      : "The model's values grow too large to compute exactly. Use fewer squarings or a narrower range.",
  )
}

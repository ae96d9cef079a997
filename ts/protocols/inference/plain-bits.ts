// How many plaintext bits a model gets.
import {
  MAX_PLAIN_MODULI,
  magnitudeCoveredBy,
  smallestPlainModuli,
} from '../../compiler/planner/exact/plain-moduli.js'
import {
  canBeLossless,
  isTolerable,
  type Quantized,
  Quantizer,
  worstShare,
} from '../../compiler/quantize/index.js'
import type { ImportedModel } from '../../formats/onnx/index.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { NetworkOptions } from './types.js'

/** Bits come in steps of one more of this degree's slot primes: 16, 33, 50, 67, 86 and so on. */
const LADDER_DEGREE = 8192

/**
 * Without a tolerance, the relative error that is enough at each step. The first steps are cheap.
 * The fourth is the last at which a network with two squarings keeps its degree and small keys.
 */
const ENOUGH = [0.005, 0.005, 0.005, 0.08]
const ENOUGH_LATER = 0.01

function magnitudeAt(step: number): bigint {
  return magnitudeCoveredBy(smallestPlainModuli(step + 1, LADDER_DEGREE))
}

/** Those with so few primes that they may cost less than CKKS. A second product rules that out. */
export function cheapQuantizations(
  { graph, inputShape }: ImportedModel,
  { range, samples }: NetworkOptions,
): Quantized[] {
  if (graph.nodes.filter(({ kind }) => kind === 'product').length > 1) return []
  const quantizer = new Quantizer(graph, { range, samples, inputShape })
  return [0, 1].flatMap((step) => quantizer.within(magnitudeAt(step)) ?? [])
}

/** The quantizations to try, each with fewer bits than the one before it; at least one. */
export function quantizeModel(
  model: ImportedModel,
  { range, samples, tolerance }: NetworkOptions,
  onAttempt?: () => void,
): Quantized[] {
  const quantizer = new Quantizer(model.graph, { range, samples, inputShape: model.inputShape })
  const hasWholeWeights = canBeLossless(model.graph, range)
  const tolerable: Quantized[] = []
  let last: Quantized | null = null
  for (let step = 0; step < MAX_PLAIN_MODULI; step++) {
    onAttempt?.()
    last = quantizer.within(magnitudeAt(step))
    if (!(last && isTolerable(last, tolerance))) continue
    // If what is enough fits no parameters, a merely tolerable one will do.
    tolerable.unshift(last)
    // Whoever has whole weights expects whole results, and gets them if that is cheap.
    if (hasWholeWeights && !last.lossless && step < ENOUGH.length - 1) continue
    if (tolerance !== undefined || worstShare(last) <= (ENOUGH[step] ?? ENOUGH_LATER)) break
  }
  if (tolerable.length > 0) return tolerable
  throw new CipherloomError(
    'MODEL_TOO_LARGE',
    last
      ? `With the most plaintext bits, the model's error still reaches ${last.maxError.toPrecision(2)}. Use a tolerance above that, fewer squarings or a narrower range.`
      : "The model's values grow too large to compute exactly. Use fewer squarings or a narrower range.",
  )
}

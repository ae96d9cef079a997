import { checkChoice, checkOptions } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { analyzeError, type ErrorAnalysis } from './analyze.js'
import { type Approximation, droppableBits, encodingOf } from './approximation.js'
import { checkReal } from './checks.js'
import { chernoffTail } from './chernoff.js'
import { decodingOf, errorModel } from './error-model.js'
import type { ParameterSetName } from './parameter-sets.js'
import { resolveScheme, type Scheme } from './scheme.js'

/** Every analysis is accurate at least this far. */
const LEAST_RATE = 2 ** -150

/** The most bits that can be dropped while `messageFailureRate` stays at or below the given rate. */
export function mostDroppedBits(
  scheme: Scheme | ParameterSetName,
  options: { method: 'drum' | 'round'; failureRate: number },
): { approximation: Required<Approximation>; analysis: ErrorAnalysis } {
  checkOptions(options, ['method', 'failureRate'], 'mostDroppedBits')
  const method = checkChoice(options.method, 'method', ['drum', 'round'] as const)
  const target = checkReal(options.failureRate, 'failureRate', LEAST_RATE, 1)
  const resolved = resolveScheme(scheme)
  const most = droppableBits(resolved.q)
  const attempt = (droppedBits: number) => {
    const approximation = { method, droppedBits }
    return { approximation, analysis: analyzeError(resolved, approximation) }
  }

  let best = attempt(provablyDroppable(resolved, method, target))
  if (best.analysis.messageFailureRate > target) {
    throw new CipherloomError(
      'NOISE_BUDGET_EXCEEDED',
      `This scheme fails at a rate of ${best.analysis.messageFailureRate.toPrecision(3)} even ` +
        'when no bit is dropped. Raise q or failureRate, or use less noise.',
    )
  }
  while (best.approximation.droppedBits < most) {
    const next = attempt(best.approximation.droppedBits + 1)
    if (next.analysis.messageFailureRate > target) break
    best = next
  }
  return best
}

/** Chernoff's bound is cheap and at most a bit or two short, so few distributions are needed. */
function provablyDroppable(scheme: Scheme, method: 'drum' | 'round', target: number): number {
  const { threshold, symbols } = decodingOf(scheme)
  let [safe, unsafe] = [0, droppableBits(scheme.q) + 1]
  while (unsafe - safe > 1) {
    const droppedBits = (safe + unsafe) >> 1
    const model = errorModel(scheme, encodingOf({ method, droppedBits }, scheme.q))
    if (symbols * chernoffTail(model, threshold) <= target) safe = droppedBits
    else unsafe = droppedBits
  }
  return safe
}

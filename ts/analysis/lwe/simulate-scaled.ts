import { checkArray, checkInteger, checkOptions, invalidArgument } from '../../runtime/arguments.js'
import { type Approximation, EXACT, encodingOf } from './approximation.js'
import { MOST_TRIALS, type RateEstimate } from './binomial.js'
import { decodingOf, deviationOf, errorModel } from './error-model.js'
import { Experiment, gaussianSigma, MOST_SCALED_SIGMA } from './experiment.js'
import type { ParameterSetName } from './parameter-sets.js'
import { RUN_OPTIONS, Runner, type RunOptions } from './runner.js'
import { fitScaledSampling, type ScaledCounts } from './scaled-sampling.js'
import { resolveScheme, type Scheme } from './scheme.js'

export interface ScaledOptions extends RunOptions {
  /** By default 21, which bring the threshold from 3.5 to 2 deviations. */
  readonly scales?: readonly number[]
  /** At each scale. */
  readonly trials?: number
  /** Gets the finished share, from 0 to 1. */
  readonly onProgress?: (share: number) => void
}

export interface ScaledEstimate extends RateEstimate {
  readonly samples: readonly ScaledCounts[]
}

const DEFAULT_TRIALS = 50000
const DEFAULT_SCALES = 21

/** Estimates a failure rate too small to count, from fast trials with the noise enlarged. */
export async function simulateScaled(
  scheme: Scheme | ParameterSetName,
  approximation: Approximation = EXACT,
  options: ScaledOptions = {},
): Promise<ScaledEstimate> {
  checkOptions(options, [...RUN_OPTIONS, 'scales'], 'simulateScaled')
  const resolved = resolveScheme(scheme)
  const scales = options.scales ?? defaultScales(resolved, approximation)
  checkInteger(checkArray(scales, 'scales').length, 'The number of scales', 3, 1000)
  const experiments = Array.from(
    scales,
    (scale) => new Experiment(resolved, approximation, 'fast', scale),
  )
  const trials = checkInteger(options.trials ?? DEFAULT_TRIALS, 'trials', 1, MOST_TRIALS)
  const runner = await Runner.start(options)
  const tallies = await runner.run(experiments, trials, (soFar, at) =>
    options.onProgress?.((at + soFar.trials / trials) / scales.length),
  )
  const samples = tallies.map(({ failures }, at) => ({ scale: scales[at], failures, trials }))
  return { ...fitScaledSampling(samples, { confidence: runner.confidence }), samples }
}

function defaultScales(scheme: Scheme, approximation: Approximation): number[] {
  const sigma = gaussianSigma(scheme.noise)
  const deviation = deviationOf(errorModel(scheme, encodingOf(approximation, scheme.q)))
  const margin = decodingOf(scheme).threshold / deviation
  const [least, most] = [margin / 3.5, margin / 2]
  if (least < 1)
    throw invalidArgument('This scheme fails often enough to count. Simulate it unscaled.')
  if (most * sigma > MOST_SCALED_SIGMA) {
    throw invalidArgument(
      `The threshold is ${margin.toPrecision(3)} deviations away, too far for sigma-scaled sampling. Use the computed rate.`,
    )
  }
  return Array.from(
    { length: DEFAULT_SCALES },
    (_, at) => least + ((most - least) * at) / (DEFAULT_SCALES - 1),
  )
}

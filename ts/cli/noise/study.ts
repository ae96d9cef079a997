// Runs every estimate that `noise` was asked for, and gathers them as plain data.
import { randomInt } from 'node:crypto'
import {
  type Approximation,
  analyzeError,
  boundError,
  type ErrorAnalysis,
  type ErrorBounds,
  estimateSecurity,
  mostDroppedBits,
  type ScaledEstimate,
  type Scheme,
  type SecurityEstimate,
  type Simulation,
  simulateError,
  simulateScaled,
} from '../../analysis/index.js'
import { Experiment } from '../../analysis/lwe/experiment.js'
import type { Report } from '../progress.js'
import { type Bin, tabulate } from './bins.js'

export interface StudyOptions {
  readonly drum?: number
  readonly round?: number
  readonly search?: number
  readonly method?: 'drum' | 'round'
  readonly samples?: number
  readonly mode: Simulation['mode']
  readonly seed?: number
  readonly confidence: number
  readonly scaled?: boolean
  readonly scales?: number[]
  readonly scaledSamples?: number
  readonly workers?: number
}

/** What `--json` prints. A part that wasn't asked for is null. */
export interface NoiseReport {
  readonly scheme: Scheme
  readonly approximation: Required<Approximation>
  readonly search: { readonly failureRate: number } | null
  readonly seed: number
  readonly confidence: number
  readonly theory: ErrorBounds
  readonly exact: Omit<ErrorAnalysis, 'distribution' | 'encoding' | 'ciphertextBytes'> & {
    readonly isUpperBound: boolean
  }
  readonly simulated:
    | (Omit<Simulation, 'histogram' | 'sums' | 'confidence'> & { readonly outsideBins: number })
    | null
  readonly scaled: ScaledEstimate | null
  readonly encoding: Omit<ErrorAnalysis['encoding'], 'distribution'>
  readonly ciphertextBytes: ErrorAnalysis['ciphertextBytes']
  readonly security: Omit<SecurityEstimate, 'classicalBits' | 'quantumBits'> & {
    /** Null if neither attack works. */
    readonly classicalBits: number | null
    readonly quantumBits: number | null
  }
  readonly bins: readonly Bin[]
}

export interface Study {
  readonly report: NoiseReport
  readonly analysis: ErrorAnalysis
}

/** A batch is some hundredths of a second, unless one trial alone takes longer. */
const DEFAULT_BATCHES = 60
const DEFAULT_LONG_TRIALS = 10

export async function studyNoise(
  scheme: Scheme,
  options: StudyOptions,
  onStep: Report,
): Promise<Study> {
  const { mode, confidence, workers, seed = randomInt(2 ** 32) } = options
  const security = securityOf(scheme)
  onStep(options.search === undefined ? 'Computing the distribution' : 'Searching', 0)
  const { approximation, analysis } = analyze(scheme, options)
  // This goes before the simulation because it refuses some schemes and scales.
  const scaled = options.scaled
    ? await simulateScaled(scheme, approximation, {
        scales: options.scales,
        trials: options.scaledSamples,
        seed,
        confidence,
        workers,
        onProgress: (share) => onStep('Sampling with the error enlarged', share),
      })
    : null
  const trials = options.samples ?? defaultTrials(scheme, approximation, mode)
  const onProgress = (soFar: Simulation) => onStep('Simulating', soFar.trials / trials)
  const simulation =
    trials > 0
      ? await simulateError(scheme, approximation, {
          trials,
          mode,
          seed,
          confidence,
          workers,
          onProgress,
        })
      : undefined

  const { distribution: _, encoding, ciphertextBytes, ...exact } = analysis
  const { bits, saving, bias, meanSquare } = encoding
  const report: NoiseReport = {
    scheme,
    approximation,
    search: options.search === undefined ? null : { failureRate: options.search },
    seed,
    confidence,
    theory: boundError(scheme, approximation),
    exact: { ...exact, isUpperBound: scheme.kind === 'newhope' },
    simulated: simulation ? summarize(simulation) : null,
    scaled,
    encoding: { bits, saving, bias, meanSquare },
    ciphertextBytes,
    security,
    bins: tabulate(analysis, simulation?.histogram),
  }
  return { report, analysis }
}

function analyze(scheme: Scheme, options: StudyOptions): ReturnType<typeof mostDroppedBits> {
  const { search, method = 'round' } = options
  if (search !== undefined) return mostDroppedBits(scheme, { method, failureRate: search })
  const approximation = chosenApproximation(options)
  return { approximation, analysis: analyzeError(scheme, approximation) }
}

function chosenApproximation({ drum, round }: StudyOptions): Required<Approximation> {
  if (drum !== undefined) return { method: 'drum', droppedBits: drum }
  if (round !== undefined) return { method: 'round', droppedBits: round }
  return { method: 'exact', droppedBits: 0 }
}

/** Counting work instead of time lets a seed repeat a run on any machine. */
function defaultTrials(
  scheme: Scheme,
  approximation: Approximation,
  mode: Simulation['mode'],
): number {
  const { batchTrials } = new Experiment(scheme, approximation, mode, 1)
  if (batchTrials === 1) return DEFAULT_LONG_TRIALS
  return Number((DEFAULT_BATCHES * batchTrials).toPrecision(1))
}

function summarize(simulation: Simulation): NoiseReport['simulated'] {
  const { histogram, sums: _sums, confidence: _confidence, ...estimates } = simulation
  return { ...estimates, outsideBins: histogram.outside }
}

function securityOf(scheme: Scheme): NoiseReport['security'] {
  const estimate = estimateSecurity(scheme)
  if (Number.isFinite(estimate.classicalBits)) return estimate
  return { ...estimate, classicalBits: null, quantumBits: null }
}

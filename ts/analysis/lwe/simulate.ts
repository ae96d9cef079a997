import { checkInteger, checkOptions } from '../../runtime/arguments.js'
import { type Approximation, EXACT } from './approximation.js'
import { MOST_TRIALS } from './binomial.js'
import { Experiment } from './experiment.js'
import type { ParameterSetName } from './parameter-sets.js'
import { RUN_OPTIONS, Runner, type RunOptions } from './runner.js'
import { resolveScheme, type Scheme } from './scheme.js'
import { type Simulation, summarize } from './simulation.js'

export interface SimulationOptions extends RunOptions {
  readonly trials: number
  /** 'real', the default, makes keys, encrypts and decrypts. 'fast' draws the error's terms alone. */
  readonly mode?: 'real' | 'fast'
  /** Multiplies the error's deviation. It needs the fast mode and Gaussian noise. */
  readonly scale?: number
  readonly onProgress?: (soFar: Simulation) => void
}

/** Monte Carlo trials of one decryption, each with a key of its own. */
export async function simulateError(
  scheme: Scheme | ParameterSetName,
  approximation: Approximation | undefined,
  options: SimulationOptions,
): Promise<Simulation> {
  checkOptions(options, [...RUN_OPTIONS, 'mode', 'scale'], 'simulateError')
  const { mode = 'real', scale = 1, onProgress } = options
  const experiment = new Experiment(resolveScheme(scheme), approximation ?? EXACT, mode, scale)
  const trials = checkInteger(options.trials, 'trials', 1, MOST_TRIALS)
  const runner = await Runner.start(options)
  const [tally] = await runner.run([experiment], trials, (soFar) =>
    onProgress?.(summarize(soFar, runner.confidence)),
  )
  return summarize(tally, runner.confidence)
}

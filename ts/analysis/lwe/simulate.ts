import {
  checkInteger,
  checkOptionalFunction,
  checkOptions,
  invalidArgument,
} from '../../runtime/arguments.js'
import type { Core } from '../../runtime/core.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { type Approximation, EXACT } from './approximation.js'
import { MOST_TRIALS, missRate } from './binomial.js'
import { Experiment } from './experiment.js'
import type { ParameterSetName } from './parameter-sets.js'
import { resolveScheme, type Scheme } from './scheme.js'
import {
  addTallies,
  DEFAULT_CONFIDENCE,
  type Simulation,
  summarize,
  type Tally,
} from './simulation.js'

export interface RunOptions {
  /** The same seed gives the same result. By default each run differs. */
  readonly seed?: number
  readonly confidence?: number
  /** Stops the run between batches, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal
}

export interface SimulationOptions extends RunOptions {
  readonly trials: number
  /** 'real', the default, makes keys, encrypts and decrypts. 'fast' draws the error's terms alone. */
  readonly mode?: 'real' | 'fast'
  /** Multiplies the error's deviation. It needs the fast mode and Gaussian noise. */
  readonly scale?: number
  readonly onProgress?: (soFar: Simulation) => void
}

export const RUN_OPTIONS = ['trials', 'seed', 'confidence', 'signal', 'onProgress']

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
  const tally = await runner.run(experiment, trials, (soFar) =>
    onProgress?.(summarize(soFar, runner.confidence)),
  )
  return summarize(tally, runner.confidence)
}

/** Runs experiments in numbered batches, and lets other tasks in between them. */
export class Runner {
  readonly confidence: number
  readonly #core: Core
  readonly #seed: Uint8Array
  readonly #signal?: AbortSignal
  #batch = 0

  private constructor(core: Core, { seed, confidence = DEFAULT_CONFIDENCE, signal }: RunOptions) {
    missRate({ confidence }, 'A simulation')
    if (signal !== undefined && typeof signal?.throwIfAborted !== 'function') {
      throw invalidArgument('signal must be an AbortSignal.')
    }
    this.confidence = confidence
    this.#core = core
    this.#signal = signal
    this.#seed = seed === undefined ? randomBytes(SEED_BYTES) : seedBytes(seed)
  }

  static async start(options: RunOptions & { onProgress?: unknown }): Promise<Runner> {
    checkOptionalFunction(options.onProgress, 'onProgress')
    // The other analyses need no WebAssembly, so they don't download it.
    const { loadCore } = await import('../../runtime/load-core.js')
    return new Runner(await loadCore(), options)
  }

  async run(
    experiment: Experiment,
    trials: number,
    onBatch: (soFar: Tally) => void,
  ): Promise<Tally> {
    for (let total: Tally | undefined; ; ) {
      this.#signal?.throwIfAborted()
      const count = Math.min(experiment.batchTrials, trials - (total?.trials ?? 0))
      const tally = experiment.run(this.#core, this.#seed, this.#batch++, count)
      total = total ? addTallies(total, tally) : tally
      onBatch(total)
      await nextTask()
      if (total.trials === trials) return total
    }
  }
}

function seedBytes(seed: number): Uint8Array {
  const words = new BigUint64Array(SEED_BYTES / 8)
  words[0] = BigInt(checkInteger(seed, 'seed', 0, Number.MAX_SAFE_INTEGER))
  return new Uint8Array(words.buffer)
}

/** Browsers delay nested timers, by up to a minute in a hidden tab. They don't delay messages. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel()
  return new Promise((resolve) => {
    port1.onmessage = () => {
      port1.close()
      resolve()
    }
    port2.postMessage(undefined)
  })
}

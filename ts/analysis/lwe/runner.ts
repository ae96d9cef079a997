import { checkInteger, checkOptionalFunction, invalidArgument } from '../../runtime/arguments.js'
import type { Core } from '../../runtime/core.js'
import { randomBytes, SEED_BYTES } from '../../runtime/random.js'
import { checkWorkers, type WorkersOption } from '../../runtime/threads/option.js'
import { spread } from '../../runtime/threads/spread.js'
import { DEFAULT_CONFIDENCE, missRate } from './binomial.js'
import type { Experiment } from './experiment.js'
import { addTallies, type Tally } from './simulation.js'

export interface RunOptions extends WorkersOption {
  /** The same seed gives the same result, with any number of workers. By default each run differs. */
  readonly seed?: number
  readonly confidence?: number
  /** Stops the run between batches, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal
}

export const RUN_OPTIONS = ['trials', 'seed', 'confidence', 'signal', 'onProgress', 'workers']

/** Runs experiments in numbered batches, and lets other tasks in between them. */
export class Runner {
  readonly confidence: number
  readonly #core: Core
  readonly #seed: Uint8Array
  readonly #signal?: AbortSignal
  readonly #workers?: number

  private constructor(core: Core, options: RunOptions) {
    const { seed, confidence = DEFAULT_CONFIDENCE, signal, workers } = options
    checkWorkers(options)
    missRate({ confidence }, 'A simulation')
    if (signal !== undefined && typeof signal?.throwIfAborted !== 'function') {
      throw invalidArgument('signal must be an AbortSignal.')
    }
    this.confidence = confidence
    this.#core = core
    this.#signal = signal
    this.#workers = workers
    this.#seed = seed === undefined ? randomBytes(SEED_BYTES) : seedBytes(seed)
  }

  static async start(options: RunOptions & { onProgress?: unknown }): Promise<Runner> {
    checkOptionalFunction(options.onProgress, 'onProgress')
    // The other analyses need no WebAssembly, so they don't download it.
    const { loadCore } = await import('../../runtime/load-core.js')
    return new Runner(await loadCore(), options)
  }

  /** The experiments differ only in their scale. Sums are rounded, so batches are added in order. */
  async run(
    experiments: readonly Experiment[],
    trials: number,
    onBatch: (soFar: Tally, experiment: number) => void,
  ): Promise<Tally[]> {
    const [{ batchTrials, trialMs }] = experiments
    const batches = Math.ceil(trials / batchTrials)
    this.#signal?.throwIfAborted()
    const results = spread(this.#core, {
      workers: this.#workers,
      count: experiments.length * batches,
      jobMs: (trials / batches) * trialMs,
      jobAt: (batch) => {
        const count = Math.min(batchTrials, trials - (batch % batches) * batchTrials)
        return experiments[Math.floor(batch / batches)].job(this.#seed, batch, count)
      },
    })
    const totals: Tally[] = []
    let done = 0
    for await (const result of results) {
      const at = Math.floor(done++ / batches)
      const tally = experiments[at].tally(result)
      totals[at] = totals[at] ? addTallies(totals[at], tally) : tally
      onBatch(totals[at], at)
      if (done < experiments.length * batches) this.#signal?.throwIfAborted()
    }
    return totals
  }
}

function seedBytes(seed: number): Uint8Array {
  const words = new BigUint64Array(SEED_BYTES / 8)
  words[0] = BigInt(checkInteger(seed, 'seed', 0, Number.MAX_SAFE_INTEGER))
  return new Uint8Array(words.buffer)
}

import {
  checkChoice,
  checkOptionalFunction,
  checkOptions,
  describeType,
  invalidArgument,
} from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import type { Decrypted } from '../evaluation/client-half.js'
import {
  Connection,
  emptyTally,
  reachService,
  type Tally,
  timed,
} from '../evaluation/connection.js'
import type { Value } from '../evaluation/lanes.js'
import { laneCount, type Mode, slotCount } from '../evaluation/mode.js'
import type { ConnectOptions, Cost, SetupCost } from '../evaluation/types.js'
import { type Manifest, readManifest } from './manifest.js'
import { decodeOutput, encodeInput } from './numbers.js'
import { planOf } from './plan.js'
import type { BatchOptions, Client, Input, Plan } from './types.js'

/** Checks the service's security, makes keys and uploads the public ones, once. */
export async function connect(url: string | URL, options: ConnectOptions = {}): Promise<Client> {
  return new ModelClient(await Connection.open(await reachService(url, options), readManifest))
}

class ModelClient implements Client {
  readonly plan: Plan
  readonly setupCost: SetupCost
  readonly #connection: Connection<Manifest>

  constructor(connection: Connection<Manifest>) {
    this.plan = planOf(connection.manifest)
    this.setupCost = connection.setupCost
    this.#connection = connection
  }

  async run(input: Input): Promise<{ output: number[]; cost: Cost }> {
    const { manifest } = this.#connection
    const cost = emptyTally()
    const values = await this.#connection.runPacked(encodeInput(input, manifest, 'input'), cost)
    return { output: decodeOutput(values, manifest.output), cost }
  }

  async runBatch(
    inputs: readonly Input[],
    options: BatchOptions = {},
  ): Promise<{ outputs: number[][]; cost: Cost }> {
    checkOptions(options, ['layout', 'onProgress'], 'runBatch')
    checkOptionalFunction(options.onProgress, 'onProgress')
    if (!Array.isArray(inputs)) {
      throw invalidArgument(`runBatch takes an array of inputs, not ${describeType(inputs)}.`)
    }
    const { manifest } = this.#connection
    const { ring, batch } = manifest
    const minimum = this.#smallestBatch(options.layout)
    // Every input is checked before any is sent.
    const checked = Array.from(inputs, (input, i) => encodeInput(input, manifest, `input ${i}`))
    const cost = emptyTally()
    const results: Value[][] = []
    const report = (pending = 0): void =>
      options.onProgress?.((results.length + pending) / checked.length)
    while (results.length < checked.length) {
      if (batch && checked.length - results.length >= minimum) {
        const group = checked.slice(results.length, results.length + slotCount(ring, batch))
        for (const each of await this.#runSpread(batch, group, cost, report)) results.push(each)
      } else {
        results.push(await this.#connection.runPacked(checked[results.length], cost))
        report()
      }
    }
    return { outputs: results.map((values) => decodeOutput(values, manifest.output)), cost }
  }

  close(): Promise<void> {
    return this.#connection.close()
  }

  /** From how many inputs on each gets a slot. */
  #smallestBatch(layout: BatchOptions['layout']): number {
    const { batch } = this.#connection.manifest
    if (layout === undefined) return batch?.minimum ?? Number.POSITIVE_INFINITY
    if (checkChoice(layout, 'layout', ['packed', 'slots']) === 'packed')
      return Number.POSITIVE_INFINITY
    if (batch) return 1
    throw new CipherloomError(
      'MODEL_TOO_LARGE',
      "This model is too large for layout: 'slots'. Leave the option out.",
    )
  }

  async #runSpread(
    mode: Mode,
    inputs: readonly Float64Array[],
    cost: Tally,
    report: (pending: number) => void,
  ): Promise<Value[][]> {
    const { half } = this.#connection
    const decrypted: Decrypted[] = []
    for (let lane = 0; lane < laneCount(mode); lane++) {
      decrypted.push(
        ...(await this.#connection.ask(() => half.batchQuery(mode, inputs, lane), cost)),
      )
      report((inputs.length * decrypted.length) / laneCount(mode))
    }
    return timed(cost, 'decryptMs', () => half.batchOutputs(mode, decrypted, inputs.length))
  }
}

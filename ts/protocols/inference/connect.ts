import { checkChoice } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { openLink } from '../../runtime/web-socket.js'
import { unseal } from '../../runtime/wire.js'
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
import { connectForest } from './forest/client.js'
import { type Manifest, readManifest } from './manifest.js'
import { checkBatch, checkRunOptions, decodeOutput, encodeInput } from './numbers.js'
import { planOf } from './plan.js'
import type { BatchOptions, Client, Input, Plan, RunOptions } from './types.js'

/** Checks the service's security, makes keys and uploads the public ones, once. */
export async function connect(url: string | URL, options: ConnectOptions = {}): Promise<Client> {
  const channel = await reachService(url, options)
  const core = await loadCore()
  const { kind } = unseal(core, channel.manifest, undefined, 'inference manifest')
  if (kind === 'forest manifest') return connectForest(core, channel, options)
  if (kind === 'interactive manifest') {
    const { connectInteractive } = await import('./interactive/client.js')
    return connectInteractive(
      core,
      channel.manifest,
      (signal) => openLink(url, options.token, signal),
      options,
    )
  }
  return new ModelClient(await Connection.open(channel, readManifest, options))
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

  async run(input: Input, options: RunOptions = {}): Promise<{ output: number[]; cost: Cost }> {
    checkRunOptions(options)
    const { manifest } = this.#connection
    const cost = emptyTally()
    const open = await this.#connection.askPacked(
      encodeInput(input, manifest, 'input'),
      cost,
      options.signal,
    )
    return { output: decodeOutput(open(), manifest.output), cost }
  }

  async runBatch(
    inputs: readonly Input[],
    options: BatchOptions = {},
  ): Promise<{ outputs: number[][]; cost: Cost }> {
    checkBatch(inputs, options)
    const { manifest } = this.#connection
    const { ring, batch } = manifest
    const minimum = this.#smallestBatch(options.layout)
    // Every input is checked before any is sent.
    const checked = Array.from(inputs, (input, i) => encodeInput(input, manifest, `input ${i}`))
    const cost = emptyTally()
    const replies: (() => Value[][])[] = []
    let asked = 0
    const report = (pending = 0): void => options.onProgress?.((asked + pending) / checked.length)
    while (asked < checked.length) {
      if (batch && checked.length - asked >= minimum) {
        const group = checked.slice(asked, asked + slotCount(ring, batch))
        replies.push(await this.#askSpread(batch, group, cost, report, options.signal))
        asked += group.length
      } else {
        const open = await this.#connection.askPacked(checked[asked++], cost, options.signal)
        replies.push(() => [open()])
        report()
      }
    }
    const results = replies.flatMap((open) => open())
    return { outputs: results.map((values) => decodeOutput(values, manifest.output)), cost }
  }

  toBytes(): Uint8Array {
    return this.#connection.keys.toBytes()
  }

  close(): Promise<void> {
    return this.#connection.keys.close()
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

  async #askSpread(
    mode: Mode,
    inputs: readonly Float64Array[],
    cost: Tally,
    report: (pending: number) => void,
    signal: AbortSignal | undefined,
  ): Promise<() => Value[][]> {
    const { half } = this.#connection
    const lanes: (() => Decrypted[])[] = []
    for (let lane = 0; lane < laneCount(mode); lane++) {
      lanes.push(
        await this.#connection.ask(() => half.batchQuery(mode, inputs, lane), cost, signal),
      )
      report((inputs.length * lanes.length) / laneCount(mode))
    }
    return () => {
      const decrypted = lanes.flatMap((open) => open())
      return timed(cost, 'decryptMs', () => half.batchOutputs(mode, decrypted, inputs.length))
    }
  }
}

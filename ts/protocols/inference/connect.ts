import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { openLink } from '../../runtime/web-socket.js'
import { unseal } from '../../runtime/wire.js'
import type { Decrypted, Draft } from '../evaluation/client-half.js'
import { Connection, emptyTally, reachService, timed } from '../evaluation/connection.js'
import type { Value } from '../evaluation/lanes.js'
import { laneCount, slotCount } from '../evaluation/mode.js'
import type { ConnectOptions, Cost, SetupCost } from '../evaluation/types.js'
import { checkBatch, checkRunOptions } from './call-options.js'
import { connectForest } from './forest/client.js'
import { type Manifest, readManifest } from './manifest.js'
import { decodeOutput, encodeInput } from './numbers.js'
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
    const encoded = encodeInput(input, manifest, 'input')
    const { values, cost } = await this.#connection.runPacked(encoded, options.signal)
    return { output: decodeOutput(values, manifest.output), cost }
  }

  async runBatch(
    inputs: readonly Input[],
    options: BatchOptions = {},
  ): Promise<{ outputs: number[][]; cost: Cost }> {
    const { manifest, half } = this.#connection
    const { ring, batch } = manifest
    const checked = checkBatch(inputs, options, (input, name) => encodeInput(input, manifest, name))
    const minimum = this.#smallestBatch(options.layout)
    const cost = emptyTally()
    const drafts: (() => Draft)[] = []
    /** How many inputs are done with each reply. */
    const progress: number[] = []
    const readers: ((open: readonly (() => Decrypted[])[]) => Value[][])[] = []
    for (let asked = 0; asked < checked.length; ) {
      const [first, input] = [drafts.length, checked[asked]]
      if (batch && checked.length - asked >= minimum) {
        const group = checked.slice(asked, asked + slotCount(ring, batch))
        const lanes = laneCount(batch)
        for (let lane = 0; lane < lanes; lane++) {
          drafts.push(() => half.batchDraft(batch, group, lane))
          progress.push(asked + (group.length * (lane + 1)) / lanes)
        }
        readers.push((open) => {
          const decrypted = open.slice(first, first + lanes).flatMap((each) => each())
          return timed(cost, 'decryptMs', () => half.batchOutputs(batch, decrypted, group.length))
        })
        asked += group.length
      } else {
        drafts.push(() => half.packedDraft(input))
        progress.push(++asked)
        readers.push((open) => {
          const decrypted = open[first]()
          return [timed(cost, 'decryptMs', () => half.packedOutput(decrypted))]
        })
      }
    }
    const report = (reply: number) => options.onProgress?.(progress[reply] / checked.length)
    const open = await this.#connection.askAll(drafts, cost, report, options.signal)
    const results = readers.flatMap((read) => read(open))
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
    if (layout === 'packed') return Number.POSITIVE_INFINITY
    if (batch) return 1
    throw new CipherloomError(
      'MODEL_TOO_LARGE',
      "This model is too large for layout: 'slots'. Leave the option out.",
    )
  }
}

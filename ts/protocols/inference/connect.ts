// Joins the client half to a server over HTTP.
import {
  checkChoice,
  checkOptionalFunction,
  checkOptions,
  describeType,
  invalidArgument,
} from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { type Channel, openChannel } from '../../runtime/transport.js'
import { ClientHalf, type Decrypted, type Query } from './client-half.js'
import type { BatchMode } from './manifest.js'
import { toIntegers } from './numbers.js'
import { planOf } from './plan.js'
import type { BatchOptions, Client, ConnectOptions, Cost, Input, Plan, SetupCost } from './types.js'

type Tally = { -readonly [Field in keyof Cost]: number }

/** Checks the service's security, makes keys and uploads the public ones, once. */
export async function connect(url: string | URL, options: ConnectOptions = {}): Promise<Client> {
  checkOptions(options, ['fetch'], 'connect')
  checkOptionalFunction(options.fetch, 'fetch')
  const [core, channel] = await Promise.all([loadCore(), openChannel(url, options)])
  const half = new ClientHalf(core, channel.manifest)
  try {
    const started = performance.now()
    const keys = half.generateKeys()
    const generated = performance.now()
    await channel.uploadKeys(keys)
    return new HttpClient(half, channel, {
      keyBytes: keys.length,
      generateMs: generated - started,
      uploadMs: performance.now() - generated,
    })
  } catch (error) {
    half.wipe()
    throw error
  }
}

class HttpClient implements Client {
  readonly plan: Plan
  readonly setupCost: SetupCost
  readonly #half: ClientHalf
  readonly #channel: Channel
  #closed = false

  constructor(half: ClientHalf, channel: Channel, setupCost: SetupCost) {
    this.plan = planOf(half.manifest)
    this.setupCost = setupCost
    this.#half = half
    this.#channel = channel
  }

  async run(input: Input): Promise<{ output: number[]; cost: Cost }> {
    const cost = emptyTally()
    const output = await this.#runPacked(
      toIntegers(input, this.#half.manifest.input, 'input'),
      cost,
    )
    return { output, cost }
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
    const { manifest } = this.#half
    const minimum = this.#smallestBatch(options.layout)
    // Every input is checked before any is sent.
    const checked = Array.from(inputs, (input, i) =>
      toIntegers(input, manifest.input, `input ${i}`),
    )
    const cost = emptyTally()
    const outputs: number[][] = []
    const report = (pending = 0): void =>
      options.onProgress?.((outputs.length + pending) / checked.length)
    while (outputs.length < checked.length) {
      if (manifest.batch && checked.length - outputs.length >= minimum) {
        const group = checked.slice(outputs.length, outputs.length + manifest.ring.degree)
        for (const output of await this.#runSpread(manifest.batch, group, cost, report))
          outputs.push(output)
      } else {
        outputs.push(await this.#runPacked(checked[outputs.length], cost))
        report()
      }
    }
    return { outputs, cost }
  }

  async close(): Promise<void> {
    this.#closed = true
    this.#half.wipe()
    await this.#channel.close()
  }

  /** From how many inputs on each gets a slot. */
  #smallestBatch(layout: BatchOptions['layout']): number {
    const { batch } = this.#half.manifest
    if (layout === undefined) return batch?.minimum ?? Number.POSITIVE_INFINITY
    if (checkChoice(layout, 'layout', ['packed', 'slots']) === 'packed')
      return Number.POSITIVE_INFINITY
    if (batch) return 1
    throw new CipherloomError(
      'MODEL_TOO_LARGE',
      "This model is too large for layout: 'slots'. Leave the option out.",
    )
  }

  async #runPacked(integers: Float64Array, cost: Tally): Promise<number[]> {
    const decrypted = await this.#ask(() => this.#half.packedQuery(integers), cost)
    return timed(cost, 'decryptMs', () => this.#half.packedOutput(decrypted))
  }

  async #runSpread(
    mode: BatchMode,
    inputs: readonly Float64Array[],
    cost: Tally,
    report: (pending: number) => void,
  ): Promise<number[][]> {
    const decrypted: Decrypted[] = []
    for (const modulus of mode.plainModuli.keys()) {
      decrypted.push(...(await this.#ask(() => this.#half.batchQuery(mode, inputs, modulus), cost)))
      report((inputs.length * decrypted.length) / mode.plainModuli.length)
    }
    return timed(cost, 'decryptMs', () => this.#half.batchOutputs(mode, decrypted, inputs.length))
  }

  async #ask(makeQuery: () => Query, cost: Tally): Promise<Decrypted[]> {
    this.#checkOpen()
    const query = timed(cost, 'encryptMs', makeQuery)
    const sent = performance.now()
    const { reply, serverMs } = await this.#channel.exchange(query.request, query.replyBytes)
    cost.uploadBytes += query.request.length
    cost.downloadBytes += reply.length
    cost.serverMs += serverMs
    cost.networkMs += Math.max(0, performance.now() - sent - serverMs)
    this.#checkOpen()
    return timed(cost, 'decryptMs', () => query.decrypt(reply))
  }

  #checkOpen(): void {
    if (this.#closed) throw new CipherloomError('CLOSED', 'This client is closed. Connect again.')
  }
}

function emptyTally(): Tally {
  return { uploadBytes: 0, downloadBytes: 0, encryptMs: 0, serverMs: 0, networkMs: 0, decryptMs: 0 }
}

function timed<Result>(cost: Tally, field: keyof Cost, work: () => Result): Result {
  const started = performance.now()
  const result = work()
  cost[field] += performance.now() - started
  return result
}

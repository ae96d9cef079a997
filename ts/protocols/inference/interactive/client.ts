import { checkOptionalFunction, checkOptions, invalidArgument } from '../../../runtime/arguments.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import type { Link } from '../../../runtime/link.js'
import { Line } from '../../../schemes/two-party/line.js'
import { clientClosed, emptyTally, type Tally } from '../../evaluation/connection.js'
import type { SetupCost } from '../../evaluation/types.js'
import { checkBatch } from '../numbers.js'
import type { BatchOptions, Client, Input, Plan, RunOptions } from '../types.js'
import { decodeResult, encodeValues } from './coding.js'
import { LayerMeter } from './layer-meter.js'
import { type Manifest, readManifest } from './manifest.js'
import { planOf } from './plan.js'
import { ClientSession } from './sessions.js'

interface Connection {
  readonly link: Link
  readonly line: Line
  readonly session: ClientSession
  readonly setupCost: SetupCost
}

export async function connectInteractive(
  core: Core,
  manifestBytes: Uint8Array,
  openLink: () => Promise<Link>,
): Promise<Client> {
  const manifest = readManifest(core, manifestBytes)
  const open = async (): Promise<Connection> => {
    const link = await openLink()
    const [line, started] = [new Line(core, link, manifest.serviceId), performance.now()]
    try {
      const session = await ClientSession.open(core, manifest.schedule, line)
      const { sentBytes: keyBytes, waitedMs: uploadMs } = line.meter
      return {
        link,
        line,
        session,
        setupCost: { keyBytes, generateMs: performance.now() - started - uploadMs, uploadMs },
      }
    } catch (error) {
      link.close()
      throw error
    }
  }
  return new InteractiveClient(manifest, await open(), open)
}

class InteractiveClient implements Client {
  readonly plan: Plan
  readonly setupCost: SetupCost
  readonly #manifest: Manifest
  readonly #open: () => Promise<Connection>
  #connection: Connection | undefined
  /** Runs take turns on the one connection. */
  #turn: Promise<unknown> = Promise.resolve()
  #ending: CipherloomError | undefined

  constructor(manifest: Manifest, connection: Connection, open: () => Promise<Connection>) {
    this.plan = planOf(manifest)
    this.setupCost = connection.setupCost
    this.#manifest = manifest
    this.#connection = connection
    this.#open = open
  }

  async run(input: Input, options: RunOptions = {}) {
    checkOptions(options, ['onLayer'], 'run')
    checkOptionalFunction(options.onLayer, 'onLayer')
    const cost = emptyTally()
    const output = await this.#ask(encodeValues(input, this.#manifest, 'input'), cost, options)
    if (output instanceof Error) throw output
    return { output, cost }
  }

  async runBatch(inputs: readonly Input[], options: BatchOptions = {}) {
    checkBatch(inputs, options)
    if (options.layout !== undefined && options.layout !== 'packed') {
      throw invalidArgument(
        "An interactive service has only layout: 'packed'. Leave the option out.",
      )
    }
    const checked = Array.from(inputs, (input, at) =>
      encodeValues(input, this.#manifest, `input ${at}`),
    )
    const cost = emptyTally()
    const results: (number[] | CipherloomError)[] = []
    for (const values of checked) {
      results.push(await this.#ask(values, cost, {}))
      options.onProgress?.(results.length / checked.length)
    }
    // Only now, or the runs that stop coming would tell the server which input overflowed.
    const outputs = results.map((result, at) => {
      if (result instanceof Error)
        throw new CipherloomError(result.code, `Input ${at}: ${result.message}`)
      return result
    })
    return { outputs, cost }
  }

  async close(): Promise<void> {
    this.#ending ??= clientClosed()
    this.#drop(this.#ending)
  }

  /** An overflow is a result here, since the connection goes on after it. */
  #ask(
    values: Float64Array,
    cost: Tally,
    options: RunOptions,
  ): Promise<number[] | CipherloomError> {
    const result = this.#turn
      .then(() => this.#runOnce(values, cost, options))
      .catch((error) => {
        if (error?.code === 'OVERFLOW') return error as CipherloomError
        if (error?.code === 'DECRYPTION_FAILED') {
          this.#ending ??= new CipherloomError(
            'KEY_RETIRED',
            "This server once sent a forged reply, so the client's keys are retired.",
          )
        }
        this.#drop()
        throw error
      })
    this.#turn = result.catch(() => {})
    return result
  }

  async #runOnce(values: Float64Array, cost: Tally, { onLayer }: RunOptions): Promise<number[]> {
    if (this.#ending) throw this.#ending
    // A connection that was idle may have been closed, and none of a run's bytes are lost then.
    if (this.#connection?.link.isClosed) this.#drop()
    this.#connection ??= await this.#open()
    if (this.#ending) throw this.#ending
    const { line, session } = this.#connection
    const [before, started] = [{ ...line.meter }, performance.now()]
    const meter = new LayerMeter(line, this.#manifest.network.steps, onLayer)
    const { output, serverMs } = await session.run(values, meter.afterStep)
    meter.finish()
    const waitedMs = line.meter.waitedMs - before.waitedMs
    cost.uploadBytes += line.meter.sentBytes - before.sentBytes
    cost.downloadBytes += line.meter.receivedBytes - before.receivedBytes
    cost.encryptMs += performance.now() - started - waitedMs
    cost.serverMs += serverMs
    cost.networkMs += Math.max(0, waitedMs - serverMs)
    return decodeResult(output, this.#manifest)
  }

  /** `reason` is for a run that is under way here; the server isn't told. */
  #drop(reason?: CipherloomError): void {
    this.#connection?.link.close(reason)
    this.#connection?.session.wipe()
    this.#connection = undefined
  }
}

import { checkOptionalFunction, checkOptions, invalidArgument } from '../../../runtime/arguments.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import type { Link } from '../../../runtime/link.js'
import { Line } from '../../../schemes/two-party/line.js'
import { clientClosed, emptyTally, type Tally } from '../../evaluation/connection.js'
import type { SetupCost } from '../../evaluation/types.js'
import { checkBatch } from '../numbers.js'
import type { BatchOptions, Client, Input, Plan, RunOptions } from '../types.js'
import { overflow } from './clear.js'
import { decodeResult, encodeValues } from './coding.js'
import { LayerMeter } from './layer-meter.js'
import { type Manifest, readManifest } from './manifest.js'
import { planOf } from './plan.js'
import { ClientSession } from './sessions.js'

interface Connection {
  readonly line: Line
  readonly session: ClientSession
  readonly setupCost: SetupCost
}

interface Reconnection {
  openLink(): Promise<Link>
  setUp(link: Link): Promise<Connection>
}

export async function connectInteractive(
  core: Core,
  manifestBytes: Uint8Array,
  openLink: () => Promise<Link>,
): Promise<Client> {
  const manifest = readManifest(core, manifestBytes)
  const setUp = async (link: Link): Promise<Connection> => {
    const [line, started] = [new Line(core, link, manifest.serviceId), performance.now()]
    try {
      const session = await ClientSession.open(core, manifest.schedule, line)
      const { sentBytes: keyBytes, waitedMs: uploadMs } = line.meter
      return {
        line,
        session,
        setupCost: { keyBytes, generateMs: performance.now() - started - uploadMs, uploadMs },
      }
    } catch (error) {
      link.close()
      throw error
    }
  }
  const link = await openLink()
  return new InteractiveClient(manifest, link, await setUp(link), { openLink, setUp })
}

class InteractiveClient implements Client {
  readonly plan: Plan
  readonly setupCost: SetupCost
  readonly #manifest: Manifest
  readonly #again: Reconnection
  #link: Link
  #connection: Connection | undefined
  /** Runs take turns on the one connection. */
  #turn: Promise<unknown> = Promise.resolve()
  #ending: CipherloomError | undefined

  constructor(manifest: Manifest, link: Link, connection: Connection, again: Reconnection) {
    this.plan = planOf(manifest)
    this.setupCost = connection.setupCost
    this.#manifest = manifest
    this.#connection = connection
    this.#link = link
    this.#again = again
  }

  async run(input: Input, options: RunOptions = {}) {
    checkOptions(options, ['onLayer'], 'run')
    checkOptionalFunction(options.onLayer, 'onLayer')
    const cost = emptyTally()
    const output = await this.#ask(encodeValues(input, this.#manifest, 'input'), cost, options)
    if (!output) throw overflow()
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
    const results: (number[] | undefined)[] = []
    for (const values of checked) {
      results.push(await this.#ask(values, cost, {}))
      options.onProgress?.(results.length / checked.length)
    }
    // Only now, or the runs that stop coming would tell the server which input overflowed.
    const outputs = results.map((result, at) => {
      if (result) return result
      throw new CipherloomError('OVERFLOW', `Input ${at}: ${overflow().message}`)
    })
    return { outputs, cost }
  }

  async close(): Promise<void> {
    this.#ending ??= clientClosed()
    this.#drop(this.#ending)
  }

  /** An overflow gives undefined, and changes nothing that the server can see. */
  #ask(values: Float64Array, cost: Tally, options: RunOptions): Promise<number[] | undefined> {
    const result = this.#turn
      .then(() => this.#runOnce(values, cost, options))
      .catch((error) => {
        // The server closed the idle link just as the run began.
        if (error?.code !== 'SESSION_EXPIRED') throw error
        this.#drop()
        return this.#runOnce(values, cost, options)
      })
      .catch((error) => {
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

  async #runOnce(
    values: Float64Array,
    cost: Tally,
    { onLayer }: RunOptions,
  ): Promise<number[] | undefined> {
    const { line, session } = await this.#connect()
    const [before, started] = [{ ...line.meter }, performance.now()]
    const meter = new LayerMeter(line, this.#manifest.network.steps, onLayer)
    const { output, serverMs } = await session.run(values, (step) => {
      // So the plan's sizes are a promise, which an application can check before any run.
      const moved =
        line.meter.sentBytes + line.meter.receivedBytes - before.sentBytes - before.receivedBytes
      if (moved > this.plan.single.uploadBytes + this.plan.single.downloadBytes) {
        throw new CipherloomError(
          'PROTOCOL_VIOLATION',
          "The run moves more bytes than the service's plan states.",
        )
      }
      meter.afterStep(step)
    })
    meter.finish()
    const waitedMs = line.meter.waitedMs - before.waitedMs
    cost.uploadBytes += line.meter.sentBytes - before.sentBytes
    cost.downloadBytes += line.meter.receivedBytes - before.receivedBytes
    cost.encryptMs += performance.now() - started - waitedMs
    cost.serverMs += serverMs
    cost.networkMs += Math.max(0, waitedMs - serverMs)
    return output && decodeResult(output, this.#manifest)
  }

  /** A server may close an idle link, and no run is lost by opening another. */
  async #connect(): Promise<Connection> {
    if (this.#ending) throw this.#ending
    if (this.#connection && !this.#link.isClosed) return this.#connection
    this.#drop()
    this.#link = await this.#again.openLink()
    if (this.#ending) throw this.#ending
    this.#connection = await this.#again.setUp(this.#link)
    if (this.#ending) throw this.#ending
    return this.#connection
  }

  /** `reason` is for a run that is under way here; the server isn't told. */
  #drop(reason?: CipherloomError): void {
    this.#link.close(reason)
    this.#connection?.session.wipe()
    this.#connection = undefined
  }
}

import { invalidArgument } from '../../../runtime/arguments.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import type { Link } from '../../../runtime/link.js'
import { BUSY, closingOnAbort, unlessAborted, withRetries } from '../../../runtime/retry.js'
import { clientClosed } from '../../../runtime/transport.js'
import { Line } from '../../../schemes/two-party/line.js'
import { emptyTally, type Tally } from '../../evaluation/connection.js'
import type { ConnectOptions, SetupCost } from '../../evaluation/types.js'
import { checkBatch, checkRunOptions } from '../call-options.js'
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
  readonly retries: number | undefined
  openLink(signal: AbortSignal | undefined): Promise<Link>
  setUp(link: Link): Promise<Connection>
}

export async function connectInteractive(
  core: Core,
  manifestBytes: Uint8Array,
  openLink: Reconnection['openLink'],
  { keys, retries, signal }: ConnectOptions = {},
): Promise<Client> {
  if (keys !== undefined) throw noSavedKeys()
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
  const open = async (): Promise<Client> => {
    const link = await openLink(signal)
    const connection = await closingOnAbort(link, signal, () => setUp(link))
    return new InteractiveClient(manifest, link, connection, { openLink, setUp, retries })
  }
  return withRetries(open, BUSY, { retries, signal })
}

function noSavedKeys(): CipherloomError {
  return invalidArgument(
    'An interactive client makes keys for each connection, so it has none to save or restore.',
  )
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
    checkRunOptions(options)
    const cost = emptyTally()
    const output = await this.#ask(encodeValues(input, this.#manifest, 'input'), cost, options)
    if (!output) throw overflow()
    return { output, cost }
  }

  async runBatch(inputs: readonly Input[], options: BatchOptions = {}) {
    const checked = checkBatch(inputs, options, (input, name) =>
      encodeValues(input, this.#manifest, name),
    )
    if (options.layout === 'slots') {
      throw invalidArgument(
        "An interactive service has only layout: 'packed'. Leave the option out.",
      )
    }
    const cost = emptyTally()
    const results: (number[] | undefined)[] = []
    for (const values of checked) {
      results.push(await this.#ask(values, cost, { signal: options.signal }))
      options.onProgress?.(results.length / checked.length)
    }
    // Only now, or the runs that stop coming would tell the server which input overflowed.
    const outputs = results.map((result, at) => {
      if (result) return result
      throw new CipherloomError('OVERFLOW', `Input ${at}: ${overflow().message}`)
    })
    return { outputs, cost }
  }

  toBytes(): Uint8Array {
    throw noSavedKeys()
  }

  async close(): Promise<void> {
    this.#ending ??= clientClosed()
    this.#drop(this.#ending)
  }

  /** An overflow gives undefined, and changes nothing that the server can see. */
  #ask(values: Float64Array, cost: Tally, options: RunOptions): Promise<number[] | undefined> {
    const { signal } = options
    const patience = { retries: this.#again.retries, signal }
    const result = this.#turn.then(() =>
      withRetries(() => this.#try(values, cost, options), BUSY, patience),
    )
    this.#turn = result.catch(() => {})
    return unlessAborted(result, signal)
  }

  async #try(
    values: Float64Array,
    cost: Tally,
    options: RunOptions,
  ): Promise<number[] | undefined> {
    try {
      return await this.#runOnce(values, cost, options).catch((error) => {
        // The server closed the idle link just as the run began.
        if (error?.code !== 'SESSION_EXPIRED') throw error
        this.#drop()
        return this.#runOnce(values, cost, options)
      })
    } catch (error) {
      if ((error as CipherloomError)?.code === 'DECRYPTION_FAILED') {
        const message = "This server once sent a forged reply, so the client's keys are retired."
        this.#ending ??= new CipherloomError('KEY_RETIRED', message)
      }
      this.#drop()
      throw error
    }
  }

  async #runOnce(
    values: Float64Array,
    cost: Tally,
    options: RunOptions,
  ): Promise<number[] | undefined> {
    const connection = await this.#connect(options.signal)
    const { meter } = connection.line
    const heard = meter.receivedBytes
    try {
      return await closingOnAbort(this.#link, options.signal, () =>
        this.#compute(connection, values, cost, options),
      )
    } catch (cause) {
      const asksAgain = [...BUSY, 'SESSION_EXPIRED'].includes((cause as CipherloomError)?.code)
      if (!asksAgain || meter.receivedBytes === heard) throw cause
      // Otherwise a server could try one forged reply after another on the same input.
      throw new CipherloomError('PROTOCOL_VIOLATION', 'The server broke the run off midway.', {
        cause,
      })
    }
  }

  async #compute(
    { line, session }: Connection,
    values: Float64Array,
    cost: Tally,
    { onLayer }: RunOptions,
  ): Promise<number[] | undefined> {
    const [before, started] = [{ ...line.meter }, performance.now()]
    const meter = new LayerMeter(line, this.#manifest.network.steps, onLayer)
    const { output, serverMs } = await session.run(values, (step) => {
      // So the plan's sizes are a promise, which an application can check before any run.
      const moved =
        line.meter.sentBytes + line.meter.receivedBytes - before.sentBytes - before.receivedBytes
      if (moved > this.plan.uploadBytes + this.plan.downloadBytes) {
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
  async #connect(signal: AbortSignal | undefined): Promise<Connection> {
    if (this.#ending) throw this.#ending
    if (this.#connection && !this.#link.isClosed) return this.#connection
    this.#drop()
    this.#link = await this.#again.openLink(signal)
    if (this.#ending) throw this.#ending
    this.#connection = await closingOnAbort(this.#link, signal, () => this.#again.setUp(this.#link))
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

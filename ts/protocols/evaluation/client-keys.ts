// A client's secret key and its session, which it can save and take up again.
import { toBytes } from '../../runtime/arguments.js'
import { equalArrays, textOf, utf8 } from '../../runtime/bytes.js'
import { hashOf } from '../../runtime/hash.js'
import { type Channel, clientClosed, isSessionId } from '../../runtime/transport.js'
import { seal, unseal } from '../../runtime/wire.js'
import type { Ring } from '../../schemes/rlwe/ring.js'
import { Secret } from '../../schemes/rlwe/secret.js'
import { SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import type { ConnectOptions, SetupCost } from './types.js'

const KIND = "client's secret key"

export class ClientKeys {
  readonly #channel: Channel
  readonly #options: ConnectOptions
  #secret: Secret | undefined
  #savedSession: string | undefined
  /** The server then keeps its keys after `close`, for the next visit. */
  #isSaved = false
  #isClosed = false

  constructor(channel: Channel, options: ConnectOptions = {}) {
    this.#channel = channel
    this.#options = options
  }

  /** The saved secret, or a new one if there is none for exactly this manifest. */
  readonly secretFor = (ring: Ring): Secret => {
    this.#secret = this.#restore(ring) ?? Secret.generate(ring)
    return this.#secret
  }

  /**
   * A restored client makes its public keys now too, even with a retired secret key. If it couldn't
   * send them when the server asks, its silence would tell of the retirement.
   */
  async upload(
    elements: readonly number[],
    write: (switching: SwitchingKeys) => Uint8Array,
  ): Promise<SetupCost> {
    try {
      const started = performance.now()
      const secret = this.#secret as Secret
      const switching = await SwitchingKeys.generateInParallel(secret, elements, this.#options)
      const keys = secret.despiteRetirement(() => write(switching))
      const generated = performance.now()
      const session = this.#savedSession
      await this.#channel.uploadKeys(keys, { session, signal: this.#options.signal })
      return {
        keyBytes: session ? 0 : keys.length,
        generateMs: generated - started,
        uploadMs: performance.now() - generated,
      }
    } catch (error) {
      this.#secret?.wipe()
      throw error
    }
  }

  toBytes(): Uint8Array {
    this.checkOpen()
    const secret = this.#secret as Secret
    const { core } = secret.ring
    const stored = secret.toBytes()
    // Later, whether a caller gets this far may depend on a reply, and `close` would show that.
    this.#isSaved ||= !this.#channel.hasAsked
    const bytes = seal(core, KIND, hashOf(core, this.#channel.manifest), (body) =>
      body.block(stored).block(utf8(this.#channel.session ?? '')),
    )
    stored.fill(0)
    return bytes
  }

  checkOpen(): void {
    if (this.#isClosed) throw clientClosed()
  }

  async close(): Promise<void> {
    this.#isClosed = true
    this.#secret?.wipe()
    await this.#channel.close({ keepsKeys: this.#isSaved })
  }

  #restore(ring: Ring): Secret | undefined {
    if (this.#options.keys === undefined) return undefined
    const { core } = ring
    const { identity, body } = unseal(core, toBytes(this.#options.keys, 'keys'), KIND)
    const [stored, session] = [body.block(), textOf(body.block())]
    body.end()
    if (!equalArrays(identity, hashOf(core, this.#channel.manifest))) return undefined
    this.#isSaved = true
    this.#savedSession = isSessionId(session) ? session : undefined
    return Secret.read(ring, unseal(core, stored, 'secret key'))
  }
}

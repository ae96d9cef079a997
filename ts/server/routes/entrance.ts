// How a request reaches a mailbox or a collection.
import type { Context } from 'hono'
import { CipherloomError } from '../../runtime/errors.js'
import type { OwnerRules } from '../../runtime/service.js'
import { idOf } from '../../runtime/web-crypto.js'
import type { Parts } from '../parts.js'
import { notFound } from '../refusals.js'
import type { Owner } from '../storage/owner.js'
import type { Env } from './replies.js'
import { newSessionId } from './sessions.js'

export interface PlaceKind<Rules extends OwnerRules> {
  readonly protocol: string
  /** These two name things in errors. The token's header is `${noun}-token`. */
  readonly serviceNoun: string
  readonly noun: 'mailbox' | 'collection'
  readonly refusal: string
  loadRules(registration: Uint8Array): Promise<Rules>
}

export class Entrance<Rules extends OwnerRules> {
  readonly #kind: PlaceKind<Rules>
  readonly #parts: Parts

  constructor(kind: PlaceKind<Rules>, parts: Parts) {
    this.#kind = kind
    this.#parts = parts
  }

  /** Stores the request's body, once a worker has accepted its keys. */
  register(c: Context<Env>): Promise<Response> {
    const { catalog, intake, pool, store } = this.#parts
    const service = this.#serviceOf(c)
    const expected = { what: 'key upload', mostBytes: catalog.get(service).limits.keyBytes }
    return intake.receive(c.var.caller, expected, async (registration) => {
      // Under a name of its own, or keys that aren't stored could take the place of an owner's.
      const trial = { kind: 'session', service, address: newSessionId() } as const
      await pool.open(trial, registration, c.req.raw.signal)
      const address = await idOf((await this.#kind.loadRules(registration)).published)
      const owner = { kind: this.#kind.noun, service, address }
      await store.register(owner, registration, c.var.caller.client)
      return c.json({ address }, 201)
    })
  }

  /** For anyone who knows the address. */
  async open(c: Context<Env>): Promise<{ owner: Owner; rules: Rules }> {
    const { noun, loadRules } = this.#kind
    const owner = { kind: noun, service: this.#serviceOf(c), address: c.req.param('address') ?? '' }
    const { outflow, store } = this.#parts
    const registration =
      (await outflow.load(c.var.caller, () => store.registration(owner))) ?? notFound(noun)
    return { owner, rules: await loadRules(registration) }
  }

  /** For the holder of the token alone. */
  async openOwn(c: Context<Env>): Promise<{ owner: Owner; rules: Rules }> {
    const opened = await this.open(c)
    if (!opened.rules.admits(c.req.header(`${this.#kind.noun}-token`) ?? ''))
      throw new CipherloomError('ACCESS_DENIED', this.#kind.refusal)
    this.#parts.store.touch(opened.owner)
    return opened
  }

  #serviceOf(c: Context<Env>): string {
    const service = c.req.param('service') ?? ''
    return this.#parts.catalog.get(service).plan.protocol === this.#kind.protocol
      ? service
      : notFound(this.#kind.serviceNoun)
  }
}

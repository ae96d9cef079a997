// How a request reaches a mailbox or a collection.
import type { Context } from 'hono'
import { CipherloomError } from '../runtime/errors.js'
import type { OwnerRules } from '../runtime/service.js'
import { idOf } from '../runtime/web-crypto.js'
import type { Dispatcher } from './dispatcher.js'
import type { Place, Registry } from './registry.js'
import { notFound } from './replies.js'

export interface PlaceKind<Rules extends OwnerRules> {
  readonly protocol: string
  /** These two name things in errors. The token's header is `${noun}-token`. */
  readonly serviceNoun: string
  readonly noun: string
  readonly refusal: string
  loadRules(registration: Uint8Array): Promise<Rules>
}

export class Entrance<Rules extends OwnerRules> {
  readonly #kind: PlaceKind<Rules>
  readonly #registry: Registry
  readonly #dispatcher: Dispatcher

  constructor(kind: PlaceKind<Rules>, registry: Registry, dispatcher: Dispatcher) {
    this.#kind = kind
    this.#registry = registry
    this.#dispatcher = dispatcher
  }

  /** Stores the request's body, once a worker has accepted its keys. */
  async register(c: Context): Promise<Response> {
    const service = this.#serviceOf(c)
    const registration = await this.#dispatcher.checkKeys(service, c.req.raw)
    const address = await idOf((await this.#kind.loadRules(registration)).published)
    this.#registry.register({ service, address }, registration)
    return c.json({ address }, 201)
  }

  /** For anyone who knows the address. */
  open(c: Context): { place: Place; registration: Uint8Array } {
    const place = { service: this.#serviceOf(c), address: c.req.param('address') ?? '' }
    return { place, registration: this.#registry.registration(place) ?? notFound(this.#kind.noun) }
  }

  /** For the holder of the token alone. */
  async openOwn(c: Context): Promise<{ place: Place; registration: Uint8Array; rules: Rules }> {
    const opened = this.open(c)
    const rules = await this.#kind.loadRules(opened.registration)
    if (rules.admits(c.req.header(`${this.#kind.noun}-token`) ?? '')) return { ...opened, rules }
    throw new CipherloomError('ACCESS_DENIED', this.#kind.refusal)
  }

  #serviceOf(c: Context): string {
    const service = c.req.param('service') ?? ''
    return this.#dispatcher.describe(service).plan.protocol === this.#kind.protocol
      ? service
      : notFound(this.#kind.serviceNoun)
  }
}

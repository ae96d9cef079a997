// The server's half: it scores mail that it can't read.
import { damaged, equalArrays, textOf } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import type { MailRules, ServiceHost, Session } from '../../runtime/service.js'
import type { Envelope } from '../../runtime/wire.js'
import { Filter } from './filter/filter.js'
import { type Manifest, METHODS, readManifest } from './manifest.js'
import {
  checkRegistration,
  digestOfQuery,
  digestOfToken,
  MOST_REGISTRATION_BYTES,
  mostMailBytes,
  publishRegistration,
  readRegistration,
  readSentMail,
  writeScoredMail,
} from './messages.js'
import type { Scorer } from './methods/method.js'

export function mailRules(core: Core): MailRules {
  // The digest is public, so the comparison's time tells nothing.
  return {
    admits: (registration, token) =>
      equalArrays(readRegistration(core, registration).tokenDigest, digestOfToken(core, token)),
    publish: (registration) => publishRegistration(core, registration),
  }
}

export class MailHost implements ServiceHost {
  readonly plan: ServiceHost['plan']
  readonly manifest: Uint8Array
  readonly limits: ServiceHost['limits']
  readonly #core: Core
  readonly #terms: Manifest
  readonly #score: Scorer

  constructor(core: Core, { body }: Envelope) {
    this.#core = core
    this.manifest = body.block().slice()
    this.#terms = readManifest(core, this.manifest, true)
    const { methodName, description, method, plan } = this.#terms
    const json = textOf(body.block())
    body.end()
    this.#score =
      method.encryptedScorer ??
      METHODS[methodName].scorer(core, description, Filter.fromJSON(parse(json)).weights)
    this.plan = plan
    this.limits = {
      keyBytes: MOST_REGISTRATION_BYTES + (method.limits.serverKeyBytes ?? 0),
      requestBytes: mostMailBytes(this.#terms),
    }
  }

  /** The keys are a mailbox's registration, and a request is a mail to it. */
  openSession(keys: Uint8Array): Session {
    const [core, terms] = [this.#core, this.#terms]
    const registration = readRegistration(core, keys)
    checkRegistration(terms, registration)
    terms.method.checkServerKeys?.(registration.scoringKey)
    return {
      respond: (request) => {
        const { query, sealed } = readSentMail(core, terms, request)
        const reply = this.#score(registration.scoringKey, query)
        return writeScoredMail(core, terms, {
          queryDigest: digestOfQuery(core, query),
          reply,
          sealed,
        })
      },
      close() {},
    }
  }
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json)
  } catch {
    throw damaged('mail service', 'its filter is not JSON')
  }
}

import { createHash } from 'node:crypto'
import { checkOptions, invalidArgument } from '../runtime/arguments.js'
import { checkToken } from '../runtime/connect-options.js'
import { CipherloomError } from '../runtime/errors.js'

export const digestOf = (data: string | Uint8Array): string =>
  createHash('sha256').update(data).digest('base64url')

/** Who may use each service, create studies and read the metrics. */
export class Tokens {
  /** Only digests are compared, so the time of a comparison tells nothing of a token. */
  readonly #digests = new Map<string, ReadonlySet<string>>()

  constructor(given: Readonly<Record<string, string | readonly string[]>>, services: string[]) {
    const names = [...services, 'studies', 'metrics']
    checkOptions(given, [...names, '*'], 'tokens')
    const lists = new Map(Object.entries(given).map(([name, value]) => [name, [value].flat()]))
    for (const [name, list] of lists) {
      if (list.length === 0) throw invalidArgument(`tokens.${name} needs at least one token.`)
      // An unset environment variable must not leave a service open.
      for (const token of list) checkToken(token, `A token of ${name}`)
    }
    // Guarding the services shouldn't leave strangers a way to fill the storage.
    const ofServices = services.flatMap((name) => lists.get(name) ?? [])
    if (ofServices.length > 0 && !lists.has('studies') && !lists.has('*'))
      lists.set('studies', ofServices)
    for (const name of names) {
      const list = lists.get(name) ?? lists.get('*')
      if (list) this.#digests.set(name, new Set(list.map(digestOf)))
    }
  }

  guards(name: string): boolean {
    return this.#digests.has(name)
  }

  /** Gives the token's digest, or '' where none is needed. */
  admit(name: string, authorization: string | undefined): string {
    const digests = this.#digests.get(name)
    if (!digests) return ''
    const digest = digestOf(/^Bearer +(\S+)$/i.exec(authorization ?? '')?.[1] ?? '')
    if (digests.has(digest)) return digest
    const message = `This server needs a valid token for ${name}. Pass it as the token option.`
    throw new CipherloomError('UNAUTHORIZED', message)
  }
}

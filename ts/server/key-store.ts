import { randomBytes } from 'node:crypto'
import { LRUCache } from 'lru-cache'

/** One client's keys for one service. */
export interface SessionName {
  readonly service: string
  readonly id: string
}

/** Knowing the id is all it takes to use or end a session, so it must be unguessable. */
export function newSessionName(service: string): SessionName {
  return { service, id: randomBytes(24).toString('base64url') }
}

export function cacheKey({ service, id }: SessionName): string {
  return `${service}/${id}`
}

/** Even tiny keys cost this much, which bounds the number of entries and timers. */
const MIN_ENTRY_BYTES = 4096

/** Clients' evaluation keys, as uploaded. It may drop any; their client then uploads them again. */
export class KeyStore {
  readonly #keys: LRUCache<string, Uint8Array>

  constructor(maxBytes: number, idleMs: number) {
    this.#keys = new LRUCache({
      maxSize: maxBytes,
      // Keys that are larger than the whole store displace all others, and are still kept.
      sizeCalculation: (keys) =>
        Math.min(Math.max(keys.buffer.byteLength, MIN_ENTRY_BYTES), maxBytes),
      ttl: idleMs,
      ttlAutopurge: true,
      updateAgeOnGet: true,
    })
  }

  put(session: SessionName, keys: Uint8Array): void {
    this.#keys.set(cacheKey(session), keys)
  }

  /** Counts as a use of the session. */
  get(session: SessionName): Uint8Array | undefined {
    return this.#keys.get(cacheKey(session))
  }

  delete(session: SessionName): void {
    this.#keys.delete(cacheKey(session))
  }

  clear(): void {
    this.#keys.clear()
  }
}

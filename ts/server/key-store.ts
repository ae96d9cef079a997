import { randomUUID } from 'node:crypto'
import { type FileHandle, open, unlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { LRUCache } from 'lru-cache'
import { cacheKey, type SessionName } from './session-name.js'

/** Each session holds a file open, and a process may have only so many. */
const MAX_SESSIONS = 512

interface KeyFile {
  readonly handle: FileHandle
  readonly length: number
}

/**
 * Clients' evaluation keys, as uploaded. It may drop any; their client then uploads them again.
 *
 * Keys are large, so they lie in temporary files. The files have no names, so the system removes
 * them however the process ends.
 */
export class KeyStore {
  readonly #files: LRUCache<string, KeyFile>
  #closed = false

  constructor(maxBytes: number, idleMs: number, onError: (error: unknown) => void) {
    this.#files = new LRUCache({
      max: MAX_SESSIONS,
      maxSize: maxBytes,
      // Keys that are larger than the whole store displace all others, and are still kept.
      sizeCalculation: ({ length }) => Math.min(length, maxBytes),
      ttl: idleMs,
      ttlAutopurge: true,
      updateAgeOnGet: true,
      // Closing waits for a read that is under way.
      dispose: ({ handle }) => void handle.close().catch(onError),
    })
  }

  async put(session: SessionName, keys: Uint8Array): Promise<void> {
    const path = join(tmpdir(), `cipherloom-keys-${randomUUID()}`)
    const handle = await open(path, 'wx+', 0o600)
    try {
      await unlink(path)
      await handle.writeFile(keys)
      if (this.#closed) throw new Error('The key store is closed')
    } catch (error) {
      await handle.close()
      throw error
    }
    this.#files.set(cacheKey(session), { handle, length: keys.length })
  }

  /** Whether the keys are there. Asking counts as a use of the session. */
  touch(session: SessionName): boolean {
    return this.#files.get(cacheKey(session)) !== undefined
  }

  async read(session: SessionName): Promise<Uint8Array<ArrayBuffer> | undefined> {
    const file = this.#files.get(cacheKey(session))
    if (!file) return undefined
    const keys = new Uint8Array(file.length)
    const { bytesRead } = await file.handle.read(keys, 0, keys.length, 0)
    if (bytesRead !== keys.length) throw new Error('A file of keys was cut short')
    return keys
  }

  delete(session: SessionName): void {
    this.#files.delete(cacheKey(session))
  }

  close(): void {
    this.#closed = true
    this.#files.clear()
  }
}

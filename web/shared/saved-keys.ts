import { fromBase64, toBase64 } from './base64.js'

/**
 * Keys that last as long as the tab, so that a reload loses nothing that is stored under them.
 * Where storage is blocked or full, they last as long as the page. The bytes are the library's,
 * and carry their own version.
 */
export class SavedKeys {
  readonly #name: string
  #bytes: Uint8Array | undefined

  constructor(name: string) {
    this.#name = `cipherloom-${name}-keys`
    try {
      const stored = sessionStorage.getItem(this.#name)
      if (stored) this.#bytes = fromBase64(stored)
    } catch {}
  }

  get bytes(): Uint8Array | undefined {
    return this.#bytes
  }

  save(bytes: Uint8Array | undefined): void {
    this.#bytes = bytes
    try {
      sessionStorage.removeItem(this.#name)
      if (bytes) sessionStorage.setItem(this.#name, toBase64(bytes))
    } catch {}
  }
}

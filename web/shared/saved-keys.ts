/**
 * Keys that last as long as the tab, so that a reload loses nothing that is stored under them.
 * Where storage is blocked or full, they last as long as the page.
 */
export class SavedKeys {
  readonly #name: string
  #bytes: Uint8Array | undefined

  constructor(name: string) {
    this.#name = `cipherloom-${name}-keys`
    try {
      const stored = sessionStorage.getItem(this.#name)
      if (stored) this.#bytes = Uint8Array.from(atob(stored), (letter) => letter.charCodeAt(0))
    } catch {}
  }

  get bytes(): Uint8Array | undefined {
    return this.#bytes
  }

  save(bytes: Uint8Array | undefined): void {
    this.#bytes = bytes
    try {
      sessionStorage.removeItem(this.#name)
      if (!bytes) return
      const letters = Array.from(bytes, (byte) => String.fromCharCode(byte))
      sessionStorage.setItem(this.#name, btoa(letters.join('')))
    } catch {}
  }
}

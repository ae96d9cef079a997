import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'

/** One scenario's files in one folder of samples. */
export class Shelf {
  constructor(readonly folder: string) {}

  /** Takes bytes, or anything with `toBytes`. It never replaces a file. */
  put(files: Record<string, Uint8Array | { toBytes(): Uint8Array }>): void {
    mkdirSync(this.folder, { recursive: true })
    for (const [name, value] of Object.entries(files)) {
      const bytes = 'toBytes' in value ? value.toBytes() : value
      writeFileSync(join(this.folder, `${name}.bin`), bytes, { flag: 'wx' })
    }
  }

  putList(name: string, items: readonly Uint8Array[]): void {
    this.put(Object.fromEntries(items.map((item, at) => [`${name}-${at}`, item])))
  }

  putJson(name: string, value: unknown): void {
    mkdirSync(this.folder, { recursive: true })
    writeFileSync(join(this.folder, `${name}.json`), `${JSON.stringify(value)}\n`, { flag: 'wx' })
  }

  get(name: string): Uint8Array {
    return new Uint8Array(readFileSync(join(this.folder, `${name}.bin`)))
  }

  list(name: string, length: number): Uint8Array[] {
    return Array.from({ length }, (_, at) => this.get(`${name}-${at}`))
  }

  json(name: string) {
    return JSON.parse(readFileSync(join(this.folder, `${name}.json`), 'utf8'))
  }
}

export interface Scenario {
  /** Runs once, for a format's first release. */
  store(shelf: Shelf): Promise<void>
  /** Runs in every later release, through the public API wherever it reaches. */
  open(shelf: Shelf): Promise<void>
}

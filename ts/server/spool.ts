import { randomUUID } from 'node:crypto'
import { constants, type FileHandle, open, unlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { diskFull } from './storage/database.js'

const MEMORY_BYTES = 2 ** 18
/** Linux's flag for a file that never has a name. Node has no constant for it. */
const O_TMPFILE = 0o20000000 | constants.O_DIRECTORY

/**
 * Holds a body while it arrives and waits, so that a slow client takes next to no memory. Its file
 * has no name, so the system removes it however the process ends.
 */
export class Spool {
  length = 0
  #file: FileHandle | undefined
  #written = 0
  /** What follows the file's part. It is copied, since many tiny chunks would each keep a buffer. */
  #tail = new Uint8Array()

  async append(chunk: Uint8Array): Promise<void> {
    const held = this.length - this.#written
    this.length += chunk.length
    if (held + chunk.length <= MEMORY_BYTES) {
      if (this.#tail.length === 0) this.#tail = new Uint8Array(MEMORY_BYTES)
      return this.#tail.set(chunk, held)
    }
    try {
      const file = this.#file ?? (await this.#create())
      await file.writeFile(this.#tail.subarray(0, held))
      await file.writeFile(chunk)
      this.#written = this.length
    } catch (error) {
      const { code = '' } = error as NodeJS.ErrnoException
      throw ['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code) ? diskFull(error) : error
    }
  }

  /** Into one buffer that nothing else shares, so it can move to a worker without a copy. */
  async read(): Promise<Uint8Array<ArrayBuffer>> {
    const bytes = new Uint8Array(this.length)
    const read = await this.#file?.read(bytes, 0, this.#written, 0)
    if ((read?.bytesRead ?? 0) !== this.#written) throw new Error('A temporary file was cut short')
    bytes.set(this.#tail.subarray(0, this.length - this.#written), this.#written)
    return bytes
  }

  async close(): Promise<void> {
    await this.#file?.close()
  }

  async #create(): Promise<FileHandle> {
    if (process.platform === 'linux')
      this.#file = await open(tmpdir(), O_TMPFILE | constants.O_RDWR, 0o600).catch(() => undefined)
    if (this.#file) return this.#file
    // Not every file system has those. A kill between these two calls leaves an empty file.
    const path = join(tmpdir(), `cipherloom-upload-${randomUUID()}`)
    this.#file = await open(path, 'wx+', 0o600)
    await unlink(path)
    return this.#file
  }
}

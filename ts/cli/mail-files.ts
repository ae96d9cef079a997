// Finds the mails under a path: a file, an mbox, a Maildir or a folder of any of them.
import { createReadStream } from 'node:fs'
import { readdir, realpath, stat } from 'node:fs/promises'
import { join } from 'node:path'
import { MOST_MAIL_BYTES } from '../formats/mail/limits.js'
import { isMbox, splitMbox } from '../formats/mail/mbox.js'
import { fileError } from './files.js'

/** Hidden files, and the indexes and settings that mail programs and desktops leave about. */
const NOT_MAIL = /^(\.|__MACOSX$|desktop\.ini$|Thumbs\.db$|table_of_contents$)|\.(msf|plist|loom)$/i

export interface MailFile {
  readonly path: string
  /** The same for all paths to one file. */
  readonly realPath: string
  readonly size: number
}

export interface RawMail {
  /** The file, and the mail's number if that is an mbox. */
  readonly place: string
  readonly bytes: Uint8Array
}

/** In a fixed order. Links are followed, each target once. */
export async function listMailFiles(root: string): Promise<MailFile[]> {
  const files: MailFile[] = []
  const seen = new Set<string>()
  const visit = async (path: string): Promise<void> => {
    const refuse = (cause: unknown): never => {
      throw fileError('read', path, cause)
    }
    const status = await stat(path).catch(refuse)
    // A pipe has no real path.
    const realPath = await realpath(path).catch(() => path)
    if (seen.has(realPath)) return
    seen.add(realPath)
    if (status.isDirectory()) {
      const names = (await readdir(path).catch(refuse)).sort()
      for (const name of namesOfMail(names)) await visit(join(path, name))
    } else if (status.isFile() || path === root) files.push({ path, realPath, size: status.size })
  }
  await visit(root)
  return files
}

/** A Maildir's `tmp` holds unfinished mail, and its other folders, such as `.Junk`, other kinds. */
function namesOfMail(names: string[]): string[] {
  const isMaildir = names.includes('cur') && (names.includes('new') || names.includes('tmp'))
  return names.filter((name) => (isMaildir ? /^(cur|new)$/.test(name) : !NOT_MAIL.test(name)))
}

/** Reads little more of a mail than the limit, however large the file. */
export async function* readMailFile(path: string): AsyncGenerator<RawMail> {
  const stream = createReadStream(path)
  try {
    const chunks: AsyncIterableIterator<Buffer> = stream[Symbol.asyncIterator]()
    const { value: start = Buffer.alloc(0) } = await chunks.next()
    const whole = (async function* () {
      yield start as Buffer
      yield* chunks
    })()
    if (isMbox(start)) {
      let number = 0
      for await (const bytes of splitMbox(whole))
        yield { place: `${path}, mail ${++number}`, bytes }
    } else yield { place: path, bytes: await takeOneMail(whole) }
  } catch (cause) {
    throw fileError('read', path, cause)
  } finally {
    stream.destroy()
  }
}

/** Stops just past the limit, so that the mail's reader refuses it. */
export async function takeOneMail(chunks: AsyncIterable<Buffer>): Promise<Uint8Array> {
  const taken: Buffer[] = []
  let length = 0
  for await (const chunk of chunks) {
    taken.push(chunk)
    length += chunk.length
    if (length > MOST_MAIL_BYTES) break
  }
  return Buffer.concat(taken)
}

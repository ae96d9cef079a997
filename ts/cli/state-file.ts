// A party's secrets in a file that only its owner can read, and that one process uses at a time.
import { readFileSync, rmSync } from 'node:fs'
import { link, mkdir, open, readFile, writeFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join } from 'node:path'
import type { StateStore } from '../protocols/statistics/party/types.js'
import { invalidArgument } from '../runtime/arguments.js'
import { fileError, writeUserFile } from './files.js'

export function defaultStatePath(name: string): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'cipherloom', name)
}

/** The lock lasts until this process ends. */
export async function openStateFile(path: string): Promise<StateStore> {
  await lock(path)
  return {
    load: () =>
      readFile(path).catch((cause) => {
        if (cause.code === 'ENOENT') return undefined
        throw fileError('read', path, cause)
      }),
    async save(state) {
      await writeUserFile(path, state, { isSecret: true })
      // The new name is safe from a power cut only once its folder is. Windows can't open a folder.
      const folder = await open(dirname(path)).catch(() => undefined)
      await folder
        ?.sync()
        .finally(() => folder.close())
        .catch(() => {})
    },
  }
}

async function lock(path: string): Promise<void> {
  const [file, draft] = [`${path}.lock`, `${path}.${process.pid}.lock`]
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 })
    // A link appears with its contents, so nobody sees an empty lock.
    await writeFile(draft, String(process.pid))
    await link(draft, file).finally(() => rmSync(draft))
  } catch (cause) {
    const { syscall, code } = cause as NodeJS.ErrnoException
    if (syscall !== 'link' || code !== 'EEXIST') throw fileError('write', path, cause)
    const holder = Number(readFileSync(file, 'utf8'))
    if (isAnotherProcess(holder))
      throw invalidArgument(
        `Process ${holder} is using ${path}. Stop it first or, if it is something else, delete ${file}.`,
      )
    rmSync(file, { force: true })
    return lock(path)
  }
  process.once('exit', () => rmSync(file, { force: true }))
}

/** A process that was killed leaves its lock behind. */
function isAnotherProcess(id: number): boolean {
  try {
    // Signal 0 only asks whether the process exists.
    return id > 0 && id !== process.pid && process.kill(id, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}

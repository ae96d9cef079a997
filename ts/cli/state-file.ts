// A party's secrets in a file that only its owner can read, and that one process uses at a time.
import { readFileSync, rmSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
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
    save: (state) => writeUserFile(path, state, { isSecret: true }),
  }
}

async function lock(path: string): Promise<void> {
  const file = `${path}.lock`
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 })
    await writeFile(file, String(process.pid), { flag: 'wx' })
  } catch (cause) {
    if (
      (cause as NodeJS.ErrnoException).syscall !== 'open' ||
      (cause as NodeJS.ErrnoException).code !== 'EEXIST'
    )
      throw fileError('write', path, cause)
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
  } catch {
    return false
  }
}

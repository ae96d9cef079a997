import { readFile, rename, rm, writeFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { getSystemErrorMap } from 'node:util'
import { CipherloomError } from '../runtime/errors.js'

export interface NamedBytes {
  readonly path: string
  readonly bytes: Uint8Array
}

export async function readUserFile(path: string): Promise<NamedBytes> {
  try {
    return { path, bytes: await readFile(path) }
  } catch (cause) {
    throw fileError('read', path, cause)
  }
}

/** One at a time, because thousands of open files would pass the system's limit. */
export async function readUserFiles(paths: readonly string[]): Promise<NamedBytes[]> {
  const files: NamedBytes[] = []
  for (const path of paths) files.push(await readUserFile(path))
  return files
}

export function checkNotAnInput(output: string, inputs: readonly string[]): void {
  if (!inputs.some((path) => resolve(path) === resolve(output))) return
  const message = `Writing ${output} would replace an input. Choose another file with --output.`
  throw new CipherloomError('INVALID_ARGUMENT', message)
}

/** Replaces the file in one step, so that a failure leaves the old one whole. */
export async function writeUserFile(path: string, bytes: Uint8Array): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`
  try {
    await writeFile(draft, bytes, { flag: 'wx' })
    await rename(draft, path)
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => {})
    throw fileError('write', path, cause)
  }
}

function fileError(verb: string, path: string, cause: unknown): CipherloomError {
  const { errno = 0, message } = cause as NodeJS.ErrnoException
  const reason = getSystemErrorMap().get(errno)?.[1] ?? message
  return new CipherloomError('INVALID_FILE', `Cannot ${verb} ${path}: ${reason}.`, { cause })
}

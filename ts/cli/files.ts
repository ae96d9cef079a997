import { access, constants, readFile, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, resolve, sep } from 'node:path'
import { getSystemErrorMap } from 'node:util'
import { decodeText } from '../formats/text.js'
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

export async function readText(path: string): Promise<string> {
  return decodeText((await readUserFile(path)).bytes)
}

/** Puts the file's name before the message of a refusal, unless that names it already. */
export async function aboutFile<Result>(
  path: string,
  read: () => Result | Promise<Result>,
): Promise<Result> {
  try {
    return await read()
  } catch (cause) {
    if (!(cause instanceof CipherloomError)) throw cause
    throw new CipherloomError(cause.code, namingFile(path, cause.message), { cause })
  }
}

export function namingFile(path: string, message: string): string {
  return message.includes(path) ? message : `${path}: ${message}`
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

/** Finds a mistake in the path before the long work whose result would be lost to it. */
export async function checkWritable(path: string): Promise<void> {
  try {
    // The separator makes this fail when the parent is a file.
    await access(dirname(path) + sep, constants.W_OK)
  } catch (cause) {
    throw fileError('write', path, cause)
  }
  const existing = await stat(path).catch(() => undefined)
  if (existing?.isDirectory()) throw fileError('write', path, new Error('it is a folder'))
}

/** Replaces the file in one step, so that a failure leaves the old one whole. */
export async function writeUserFile(
  path: string,
  content: Uint8Array | string,
  { isSecret = false } = {},
): Promise<void> {
  const draft = `${path}.${process.pid}.tmp`
  try {
    await writeFile(draft, content, { flag: 'wx', flush: true, mode: isSecret ? 0o600 : 0o666 })
    await rename(draft, path)
  } catch (cause) {
    await rm(draft, { force: true }).catch(() => {})
    throw fileError('write', path, cause)
  }
}

export function fileError(verb: string, path: string, cause: unknown): CipherloomError {
  const { errno = 0, message } = cause as NodeJS.ErrnoException
  const reason = getSystemErrorMap().get(errno)?.[1] ?? message
  return new CipherloomError('INVALID_FILE', `Cannot ${verb} ${path}: ${reason}.`, { cause })
}

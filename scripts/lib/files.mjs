import { createHash } from 'node:crypto'
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'

/** The checkout. Relative paths in this module start here. */
export const root = fileURLToPath(new URL('../..', import.meta.url))

/**
 * Every file beneath a folder, sorted, with forward slashes. A missing folder has none.
 * @param {string} folder
 * @param {string} [base] what `folder` and the results are relative to
 * @returns {string[]}
 */
export function listFiles(folder, base = root) {
  const path = resolve(base, folder)
  if (!existsSync(path)) return []
  return readdirSync(path, { withFileTypes: true })
    .flatMap((entry) => {
      const child = relative(base, join(path, entry.name)).split(sep).join('/')
      return entry.isDirectory() ? listFiles(child, base) : [child]
    })
    .sort()
}

/**
 * A digest of some settings and of the files' names and contents. Files may be missing.
 * @param {readonly string[]} files
 * @param {unknown} [settings]
 * @returns {string}
 */
export function fingerprint(files, settings = null) {
  const hash = createHash('sha256').update(JSON.stringify(settings))
  for (const file of files) {
    const content = readIfPresent(file)
    hash.update(`\0${file}\0${content?.length}\0`).update(content ?? '')
  }
  return hash.digest('hex')
}

/**
 * @param {string} file
 * @returns {Buffer | undefined}
 */
export function readIfPresent(file) {
  const path = resolve(root, file)
  return existsSync(path) ? readFileSync(path) : undefined
}

/**
 * Replaces a file in one step, so that a running test or server never reads half of it.
 * @param {string} file
 * @param {string | Uint8Array} content
 */
export function writeIfChanged(file, content) {
  if (readIfPresent(file)?.equals(Buffer.from(content))) return
  const path = resolve(root, file)
  mkdirSync(dirname(path), { recursive: true })
  const draft = `${path}.${process.pid}.tmp`
  writeFileSync(draft, content)
  renameSync(draft, path)
}

/**
 * Makes `target` a copy of `source` file by file, so that it stays usable all the while.
 * @param {string} source
 * @param {string} target
 */
export function syncFolder(source, target) {
  const files = new Set(listFiles('.', resolve(root, source)))
  for (const file of files) {
    writeIfChanged(join(target, file), readFileSync(resolve(root, source, file)))
  }
  for (const file of listFiles('.', resolve(root, target))) {
    if (!files.has(file)) rmSync(resolve(root, target, file))
  }
}

import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

/**
 * Runs `job` while no other process holds the same lock file. A dead holder's lock is taken over.
 * @template T
 * @param {string} path
 * @param {() => Promise<T>} job
 * @returns {Promise<T>}
 */
export async function withLock(path, job) {
  mkdirSync(dirname(path), { recursive: true })
  for (let attempt = 0; !tryToLock(path); attempt++) {
    if (attempt === 10) console.error(`Waiting for the build that holds ${path}`)
    await sleep(200)
  }
  try {
    return await job()
  } finally {
    rmSync(path, { force: true })
  }
}

/** @param {string} path */
function tryToLock(path) {
  try {
    writeFileSync(path, String(process.pid), { flag: 'wx' })
    return true
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error
    if (isAbandoned(path)) rmSync(path, { force: true })
    return false
  }
}

/** @param {string} path */
function isAbandoned(path) {
  try {
    const holder = Number(readFileSync(path, 'utf8'))
    // The file is empty for an instant after its creation.
    if (!holder) return Date.now() - statSync(path).mtimeMs > 5000
    process.kill(holder, 0)
    return holder === process.pid
  } catch (error) {
    return codeOf(error) === 'ESRCH'
  }
}

/** @param {unknown} error */
const codeOf = (error) => /** @type {NodeJS.ErrnoException} */ (error).code

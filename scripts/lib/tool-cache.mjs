// Programs that the project installs for itself, in a folder outside the checkout.
import { existsSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { findProgram, run } from './commands.mjs'
import { withLock } from './lock.mjs'

const INSTALLED_MARK = '.cipherloom-installed'

/** @returns {string} */
export function cacheFolder() {
  const { CIPHERLOOM_CACHE, XDG_CACHE_HOME } = process.env
  if (CIPHERLOOM_CACHE) return resolve(CIPHERLOOM_CACHE)
  return resolve(XDG_CACHE_HOME || join(homedir(), '.cache'), 'cipherloom')
}

/**
 * Keeps other processes from installing meanwhile.
 * @template T
 * @param {() => Promise<T>} action
 */
export const withCache = (action) => withLock(join(cacheFolder(), 'install.lock'), action)

export const findConda = () => findProgram('micromamba', 'mamba', 'conda')

/**
 * @param {string} conda
 * @param {string} prefix
 * @param {string} spec
 */
export function installFromConda(conda, prefix, spec) {
  const channel = ['--override-channels', '-c', 'conda-forge']
  return install(prefix, () => run(conda, ['create', '-y', '-q', '-p', prefix, ...channel, spec]))
}

/**
 * Conda prefixes cannot be renamed into place, so a mark written last tells a finished install
 * from an interrupted one.
 * @param {string} folder
 * @param {() => Promise<void>} fill
 */
export async function install(folder, fill) {
  if (isInstalled(folder)) return
  console.error(`Installing ${folder} (once; it can take a few minutes)`)
  rmSync(folder, { recursive: true, force: true })
  await fill()
  writeFileSync(join(folder, INSTALLED_MARK), '')
}

/** @param {string} folder */
export const isInstalled = (folder) => existsSync(join(folder, INSTALLED_MARK))

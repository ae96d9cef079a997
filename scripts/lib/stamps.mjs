import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { fingerprint, readIfPresent, root, writeIfChanged } from './files.mjs'

// A stamp records what an output was made from. Contents count, not times, which git resets.

/** @param {string} output */
const stampFile = (output) => `build/stamps/${output.replaceAll('/', '+')}.json`

/**
 * Whether `output` exists and was made with these settings from inputs that have not changed.
 * @param {string} output
 * @param {unknown} settings
 * @returns {boolean}
 */
export function isCurrent(output, settings) {
  const stamp = readIfPresent(stampFile(output))
  if (!stamp || !existsSync(resolve(root, output))) return false
  const { inputs, digest } = JSON.parse(stamp.toString())
  return digest === fingerprint(inputs, settings)
}

/**
 * @param {string} output
 * @param {unknown} settings
 * @param {readonly string[]} inputs
 */
export function markCurrent(output, settings, inputs) {
  const digest = fingerprint(inputs, settings)
  writeIfChanged(stampFile(output), JSON.stringify({ inputs, digest }))
}

/**
 * Runs `make` unless `output` is current. The inputs are hashed first, so one that is edited
 * meanwhile counts as changed next time.
 * @param {string} output
 * @param {{ inputs: readonly string[], settings?: unknown }} sources
 * @param {() => Promise<void>} make
 */
export async function makeIfStale(output, { inputs, settings }, make) {
  const digest = fingerprint(inputs, settings)
  if (isCurrent(output, digest)) return
  markCurrent(output, 'unfinished', [])
  await make()
  markCurrent(output, digest, [])
}

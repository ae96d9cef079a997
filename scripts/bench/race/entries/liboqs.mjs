// liboqs-js in the races.

import { createFrodoKEM640AES, createFrodoKEM640SHAKE } from '@oqs/liboqs-js'
import { kemEntry } from './kem-entry.mjs'

const SETS = {
  'FrodoKEM-640-SHAKE': createFrodoKEM640SHAKE,
  'FrodoKEM-640-AES': createFrodoKEM640AES,
}

/** @type {(setting: import('../../schemes/kem.mjs').Setting) => Promise<import('../stopwatch.mjs').Entry>} */
export async function kem(setting) {
  const scheme = await SETS[setting.name]()
  return kemEntry(setting, scheme, () => scheme.generateKeyPair())
}

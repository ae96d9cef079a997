// cipherloom/threshold: keys that several parties make together, and can only use together.
import { checkOptions } from '../../runtime/arguments.js'
import { loadCore } from '../../runtime/load-core.js'
import { chooseParameters, SECURE_OPTIONS } from '../bfv/options.js'
import { COMMITTEE_OPTIONS, checkCommittee } from './committee.js'
import { Context, type ContextOptions } from './context.js'

export type { Context, ContextOptions, JointKeys } from './context.js'
export type { DecryptionOptions, Transcript } from './joint-key.js'
export type { Party, Reveal } from './party.js'

export async function createContext(options: ContextOptions): Promise<Context> {
  checkOptions(
    options,
    [...COMMITTEE_OPTIONS, ...SECURE_OPTIONS, 'rotations', 'swapRows'],
    'createContext',
  )
  const { parties, threshold } = checkCommittee(options)
  const forBfv = Object.fromEntries(
    Object.entries(options).filter(([name]) => SECURE_OPTIONS.includes(name)),
  )
  return new Context(await loadCore(), chooseParameters(forBfv, parties), threshold, options)
}

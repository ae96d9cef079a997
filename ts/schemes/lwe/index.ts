// cipherloom/lwe: Lindner-Peikert and GSW encryption of bits, with approximate decryption.
import { loadCore } from '../../runtime/load-core.js'
import { GswContext } from './gsw.js'
import { LpContext } from './lindner-peikert.js'
import { chooseParameters, type GswOptions, type LpOptions } from './options.js'
import { Setting } from './setting.js'

export type { Approximation } from '../../analysis/lwe/approximation.js'
export type { Ciphertext } from './ciphertext.js'
export type { GswContext, GswEvaluator, GswPublicKey, GswSecretKey } from './gsw.js'
export type { LpContext, LpPublicKey, LpSecretKey } from './lindner-peikert.js'
export type { GswOptions, LatticeOptions, LpOptions } from './options.js'

export function createContext(options: LpOptions): Promise<LpContext>
export function createContext(options: GswOptions): Promise<GswContext>
export async function createContext(
  options: LpOptions | GswOptions,
): Promise<LpContext | GswContext> {
  const parameters = chooseParameters(options)
  const setting = new Setting(await loadCore(), parameters)
  return parameters.scheme === 'lp' ? new LpContext(setting) : new GswContext(setting)
}

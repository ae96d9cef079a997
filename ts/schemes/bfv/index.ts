// cipherloom/bfv: exact arithmetic on encrypted vectors of integers, modulo a plaintext modulus.
import { loadCore } from '../../runtime/load-core.js'
import { Context } from './context.js'
import { type ContextOptions, chooseParameters } from './options.js'

export type { EvaluationKeys } from '../rlwe/keys.js'
export type { Values } from '../rlwe/operands.js'
export type { Ciphertext } from './ciphertext.js'
export type { Context, KeyOptions, Keys } from './context.js'
export type { Evaluator, Operand } from './evaluator.js'
export type { PublicKey, SecretKey } from './keys.js'
export type { ContextOptions } from './options.js'

export async function createContext(options: ContextOptions): Promise<Context> {
  const parameters = chooseParameters(options)
  return new Context(await loadCore(), parameters)
}

import { checkChoice } from '../../runtime/arguments.js'
import { loadCore } from '../../runtime/load-core.js'
import { frodoMechanisms } from './frodo.js'
import { createKem } from './mechanism.js'
import { newHopeMechanisms } from './newhope.js'
import type { Kem, KemName } from './types.js'

/** The mechanism with this name, such as 'FrodoKEM-640-SHAKE'. */
export async function load(name: KemName): Promise<Kem> {
  const mechanisms = [...frodoMechanisms(), ...newHopeMechanisms()]
  const names = mechanisms.map((mechanism) => mechanism.name)
  const index = names.indexOf(checkChoice(name, 'The name of the mechanism', names))
  return createKem(await loadCore(), mechanisms[index])
}

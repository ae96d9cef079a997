// A `.loom` file: the manifest, and the compiled programs with the weights in them.
import {
  type Executable,
  readExecutable,
  rotationsOf,
  uses,
  writeExecutable,
} from '../../compiler/executable.js'
import type { ByteReader } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { type Kind, seal } from '../../runtime/wire.js'
import { galoisElement, RELINEARIZATION } from '../../schemes/rlwe/switching-keys.js'
import type { Contract } from './contract.js'
import type { Mode } from './mode.js'

export interface Programs {
  readonly packed: Executable
  /** Present exactly when the contract has a batch mode. */
  readonly batch: Executable | null
}

/** The Galois elements of the keys that a program needs. */
export function keyElementsOf(executable: Executable, degree: number): number[] {
  const rotations = rotationsOf(executable).map((rotation) => galoisElement(degree, rotation))
  return uses(executable, 'multiply') ? [RELINEARIZATION, ...rotations] : rotations
}

export function writeServiceFile(
  core: Core,
  kind: Kind,
  { serviceId }: Contract,
  manifest: Uint8Array,
  { packed, batch }: Programs,
): Uint8Array {
  return seal(core, kind, serviceId, (body) => {
    body.block(manifest)
    writeExecutable(body, packed)
    if (batch) writeExecutable(body, batch)
  })
}

/** Reads what follows the manifest. */
export function readPrograms(body: ByteReader, contract: Contract): Programs {
  const { degree } = contract.ring
  const readProgram = (mode: Mode): Executable => {
    const executable = readExecutable(body, degree, mode)
    const hasKeys =
      keyElementsOf(executable, degree).every((each) => contract.keyElements.includes(each)) &&
      uses(executable, 'flood') === contract.hidesModel
    body.expect(hasKeys, "its program doesn't match the keys that clients are asked for")
    return executable
  }
  const programs = {
    packed: readProgram(contract.packed),
    batch: contract.batch && readProgram(contract.batch),
  }
  body.end()
  return programs
}

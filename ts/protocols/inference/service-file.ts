// A `.loom` file: the manifest, and the compiled programs with the weights in them.
import {
  type Executable,
  multiplies,
  readExecutable,
  rotationsOf,
  writeExecutable,
} from '../../compiler/executable.js'
import type { ByteReader } from '../../runtime/bytes.js'
import type { Core } from '../../runtime/core.js'
import { seal, unseal } from '../../runtime/wire.js'
import { galoisElement, RELINEARIZATION } from '../../schemes/rlwe/switching-keys.js'
import { type Manifest, type Mode, readManifest, writeManifest } from './manifest.js'

export interface CompiledModel {
  readonly manifest: Manifest
  readonly packed: Executable
  /** Present exactly when the manifest has a batch mode. */
  readonly batch: Executable | null
}

/** The Galois elements of the keys that a program needs. */
export function keyElementsOf(executable: Executable, degree: number): number[] {
  const rotations = rotationsOf(executable).map((rotation) => galoisElement(degree, rotation))
  return multiplies(executable) ? [RELINEARIZATION, ...rotations] : rotations
}

export function writeServiceFile(
  core: Core,
  { manifest, packed, batch }: CompiledModel,
): Uint8Array {
  return seal(core, 'inference service', manifest.serviceId, (body) => {
    body.block(writeManifest(core, manifest))
    writeExecutable(body, packed)
    if (batch) writeExecutable(body, batch)
  })
}

export function readServiceFile(core: Core, bytes: Uint8Array): CompiledModel {
  const body: ByteReader = unseal(core, bytes, 'inference service').body
  const manifest = readManifest(core, body.block())
  const { degree } = manifest.ring
  const readProgram = ({ inputs, outputs }: Mode): Executable => {
    const executable = readExecutable(body, degree, inputs, outputs)
    const hasKeys = keyElementsOf(executable, degree).every((element) =>
      manifest.keyElements.includes(element),
    )
    body.expect(hasKeys, "its program needs a key that clients aren't asked for")
    return executable
  }
  const model = {
    manifest,
    packed: readProgram(manifest.packed),
    batch: manifest.batch && readProgram(manifest.batch),
  }
  body.end()
  return model
}

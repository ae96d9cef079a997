// What a client uploads once: its evaluation keys, and its public key if replies are flooded.
import type { ByteReader } from '../../runtime/bytes.js'
import type { Resident } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { type Envelope, envelopeBytes, seal, unseal } from '../../runtime/wire.js'
import type { KeyId } from '../../schemes/keys/key-id.js'
import type { Pair, Ring } from '../../schemes/rlwe/ring.js'
import type { Secret } from '../../schemes/rlwe/secret.js'
import { ciphertextBytes } from '../../schemes/rlwe/sizes.js'
import { keySetBytes, SwitchingKeys } from '../../schemes/rlwe/switching-keys.js'
import type { Contract } from './contract.js'
import { ID_BYTES, openMessage } from './messages.js'

export interface SessionKeys {
  readonly id: KeyId
  /** In the order of the contract's elements. */
  readonly switching: readonly Resident[]
  readonly publicKey: Pair | undefined
  /** Frees the expanded copies. */
  evict(): void
}

export function sessionKeyBytes({ ring, keyElements, hidesModel }: Contract): number {
  const publicKey = hidesModel ? ciphertextBytes(ring, ring.primes.length, true) : 0
  return envelopeBytes(ID_BYTES, 4 + keySetBytes(ring, keyElements.length) + publicKey)
}

export function writeSessionKeys(
  contract: Contract,
  secret: Secret,
  switching: SwitchingKeys,
): Uint8Array {
  const { ring } = secret
  return seal(ring.core, 'session keys', contract.serviceId, (body) => {
    body.block(switching.toBytes())
    if (contract.hidesModel) body.bytes(ring.pack(secret.generatePublicKey()))
  })
}

export function readSessionKeys(ring: Ring, contract: Contract, bytes: Uint8Array): SessionKeys {
  const body: ByteReader = openMessage(ring.core, contract, bytes, 'session keys')
  const envelope = unseal(ring.core, body.block(), 'evaluation keys')
  const publicKey = contract.hidesModel ? ring.unpack(body, ring.topLevel, true) : undefined
  body.end()
  const uploaded = readNeededKeys(ring, envelope, contract.keyElements)
  const switching = contract.keyElements.map((element) => uploaded.get(element) as Resident)
  return { id: uploaded.id, switching, publicKey, evict: () => uploaded.evict() }
}

export function readNeededKeys(
  ring: Ring,
  envelope: Envelope,
  elements: readonly number[],
): SwitchingKeys {
  const keys = SwitchingKeys.read(ring, envelope)
  if (elements.every((element) => keys.get(element))) return keys
  keys.evict()
  throw new CipherloomError(
    'KEY_MISSING',
    'The evaluation keys lack one that this service needs. Make them by connecting to it.',
  )
}

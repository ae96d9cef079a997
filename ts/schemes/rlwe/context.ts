import { bitLengthOf, modulusBitsOf } from '../../analysis/ring-parameters.js'
import { securityBitsOf } from '../../analysis/security.js'
import { checkArray, checkChoice, invalidArgument } from '../../runtime/arguments.js'
import { CipherloomError } from '../../runtime/errors.js'
import { checkWorkers, type WorkersOption } from '../../runtime/threads/option.js'
import { type Envelope, type Kind, unseal } from '../../runtime/wire.js'
import { checkRotation } from './keyring.js'
import { EvaluationKeys, type PublicParts, readPublicKey } from './keys.js'
import type { Ring } from './ring.js'
import { Secret } from './secret.js'
import { galoisElement, keySetBytes, RELINEARIZATION, SwitchingKeys } from './switching-keys.js'

/** A scheme's types, by the names that `load` takes. */
export interface Objects {
  readonly ciphertext: unknown
  readonly secretKey: unknown
  readonly publicKey: unknown
  readonly evaluationKeys: EvaluationKeys
}

/** @internal How a scheme wraps the shared layer's parts. */
export interface Faces<Own extends Objects> {
  readonly ciphertextKind: Kind
  ciphertext(envelope: Envelope): Own['ciphertext']
  secretKey(secret: Secret): Own['secretKey']
  publicKey(parts: PublicParts): Own['publicKey']
}

const MAX_KEY_SET_BYTES = 2 ** 30

/** @internal The Galois elements of these rotations, if their keys aren't too large. */
export function rotationElements(ring: Ring, rotations: ReadonlySet<number>): number[] {
  if (keySetBytes(ring.parameters, rotations.size + 1) > MAX_KEY_SET_BYTES) {
    throw new CipherloomError(
      'LIMIT_EXCEEDED',
      `${rotations.size} rotation keys would pass the limit of 1 GiB. Ask for powers of two, and rotate in several steps.`,
    )
  }
  return Array.from(rotations, (rotation) => galoisElement(ring.degree, rotation))
}

/** A choice of parameters. Equal options give equal parameters, so each side makes its own. */
export abstract class RingContext<Own extends Objects> {
  readonly degree: number
  /** The length of the whole modulus, with the key-switching primes. */
  readonly modulusBits: number
  /** The length of a fresh ciphertext's modulus. */
  readonly ciphertextModulusBits: number
  /** 128, 192 or 256, or 0 for parameters made with `insecure: true`. */
  readonly securityBits: number
  readonly failureBits: number
  readonly #ring: Ring
  readonly #faces: Faces<Own>

  /** @internal */
  constructor(ring: Ring, failureBits: number, faces: Faces<Own>) {
    this.degree = ring.degree
    this.modulusBits = modulusBitsOf(ring.parameters)
    this.ciphertextModulusBits = bitLengthOf(ring.parameters.primes)
    this.securityBits = securityBitsOf(ring.degree, this.modulusBits)
    this.failureBits = failureBits
    this.#ring = ring
    this.#faces = faces
  }

  /** Reads the `toBytes` of a ciphertext or a key. With `kind`, it refuses any other object. */
  load<Name extends keyof Objects = 'ciphertext'>(
    bytes: Uint8Array | ArrayBuffer,
    kind?: Name,
  ): Own[Name] {
    const kinds: Record<keyof Objects, Kind> = {
      ciphertext: this.#faces.ciphertextKind,
      secretKey: 'secret key',
      publicKey: 'public key',
      evaluationKeys: 'evaluation keys',
    }
    if (kind !== undefined) checkChoice(kind, 'The kind', Object.keys(kinds))
    return this.#read(unseal(this.#ring.core, bytes, kind && kinds[kind])) as Own[Name]
  }

  /** @internal The distinct rotations that a user's steps stand for. */
  protected checkRotations(steps: unknown): Set<number> {
    const rotations = new Set(
      Array.from(checkArray(steps, 'rotations'), (each) => checkRotation(each, this.degree)),
    )
    rotations.delete(0)
    return rotations
  }

  /** @internal */
  protected async makeKeys(
    rotations: ReadonlySet<number>,
    options: WorkersOption,
  ): Promise<Pick<Own, 'secretKey' | 'publicKey' | 'evaluationKeys'>> {
    checkWorkers(options)
    const ring = this.#ring
    const elements = rotationElements(ring, rotations)
    const secret = Secret.generate(ring)
    return {
      secretKey: this.#faces.secretKey(secret),
      publicKey: this.#faces.publicKey({ id: secret.id, pair: secret.generatePublicKey() }),
      evaluationKeys: new EvaluationKeys(
        await SwitchingKeys.generateInParallel(secret, [RELINEARIZATION, ...elements], options),
      ),
    }
  }

  #read(envelope: Envelope): unknown {
    const [ring, faces] = [this.#ring, this.#faces]
    switch (envelope.kind) {
      case faces.ciphertextKind:
        return faces.ciphertext(envelope)
      case 'secret key':
        return faces.secretKey(Secret.read(ring, envelope))
      case 'public key':
        return faces.publicKey(readPublicKey(ring, envelope))
      case 'evaluation keys':
        return new EvaluationKeys(SwitchingKeys.read(ring, envelope))
      default:
        throw invalidArgument(
          `This context loads keys and the ${faces.ciphertextKind}, not the ${envelope.kind}.`,
        )
    }
  }
}

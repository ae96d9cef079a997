import { checkArray, checkInteger, describeType, invalidArgument } from '../../runtime/arguments.js'
import type { Resident } from '../../runtime/core.js'
import { CipherloomError } from '../../runtime/errors.js'
import { checkSameKey, type KeyId } from '../keys/key-id.js'
import { EvaluationKeys } from './keys.js'
import type { Ring } from './ring.js'
import { checkSameRing } from './ring-identity.js'
import { galoisElement, RELINEARIZATION, type SwitchingKeys } from './switching-keys.js'

/** The equal rotation in [0, degree / 2). */
export function checkRotation(steps: unknown, degree: number): number {
  const half = degree / 2
  const most = Number.MAX_SAFE_INTEGER
  return ((checkInteger(steps, 'A rotation', -most, most) % half) + half) % half
}

/** The keys that an evaluator was given, if any. Asking for a missing one is a clear error. */
export class Keyring {
  readonly #degree: number
  readonly #keys: SwitchingKeys | undefined

  constructor(ring: Ring, given: unknown) {
    this.#degree = ring.degree
    if (given === undefined) return
    if (!(given instanceof EvaluationKeys)) {
      throw invalidArgument(
        `context.evaluator takes the evaluationKeys from generateKeys or context.load, not ${describeType(given)}.`,
      )
    }
    checkSameRing('evaluation keys', given.keys.ring.parameters, ring.parameters)
    this.#keys = given.keys
  }

  checkOwner(keyId: KeyId): void {
    if (this.#keys) checkSameKey('the ciphertext and the evaluation keys', keyId, this.#keys.id)
  }

  relinearization(): Resident {
    return this.#key(
      RELINEARIZATION,
      'Multiplying ciphertexts needs evaluation keys. Pass them to context.evaluator.',
    )
  }

  rowSwap(): Resident {
    return this.#rotationKey(this.#degree / 2, 'swapping rows', 'swapRows: true')
  }

  /** One result for each of the steps. `rotate` gets each key that is needed once. */
  rotateBy<Value>(
    x: Value,
    steps: unknown,
    rotate: (keys: readonly Resident[]) => Value[],
  ): Value[] {
    const keys = Array.from(checkArray(steps, 'The steps'), (each) => {
      const rotation = checkRotation(each, this.#degree)
      if (rotation === 0) return undefined
      return this.#rotationKey(rotation, `a rotation by ${each}`, `rotations: [${each}]`)
    })
    const distinct = [...new Set(keys)].filter((key) => key !== undefined)
    const rotated = distinct.length > 0 ? rotate(distinct) : []
    return keys.map((key) => (key ? rotated[distinct.indexOf(key)] : x))
  }

  #rotationKey(rotation: number, purpose: string, option: string): Resident {
    return this.#key(
      galoisElement(this.#degree, rotation),
      `There is no key for ${purpose}. Make it with generateKeys({ ${option} }), and pass the evaluation keys to context.evaluator.`,
    )
  }

  #key(element: number, complaint: string): Resident {
    const key = this.#keys?.get(element)
    if (!key) throw new CipherloomError('KEY_MISSING', complaint)
    return key
  }
}

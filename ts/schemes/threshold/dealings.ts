// For t of N, each party deals Shamir shares of its secret to all, sealed to each recipient.
import { modulusBitsOf } from '../../analysis/ring-parameters.js'
import { securityBitsOf } from '../../analysis/security.js'
import { checkArray, invalidArgument } from '../../runtime/arguments.js'
import { ByteReader, ByteWriter, equalArrays } from '../../runtime/bytes.js'
import { HASH_BYTES } from '../../runtime/hash.js'
import { frodoMechanisms } from '../kem/frodo.js'
import { createKem } from '../kem/mechanism.js'
import { open, seal } from '../kem/sealing.js'
import type { Kem, KeyPair } from '../kem/types.js'
import type { KeyId } from '../keys/key-id.js'
import { type Committee, violation } from './committee.js'
import type { Commitments } from './key-messages.js'
import type { KeyShare } from './key-share.js'
import { shamirShareBytes } from './polynomials.js'

/** What a party keeps of the dealings that it got. */
export interface Holding {
  /** The words of its Shamir share of the joint secret. */
  readonly share: Uint8Array
  /** For each party, a secret that only the two know. */
  readonly pairSeeds: readonly Uint8Array[]
}

/** By bits of security, so that a dealing is no weaker than the key. */
const FRODO_DIMENSIONS = { 0: 640, 128: 640, 192: 976, 256: 1344 }

export class Dealer {
  readonly #committee: Committee
  readonly #index: number
  readonly #secret: KeyShare
  readonly #kem: Kem

  constructor(committee: Committee, index: number, secret: KeyShare) {
    this.#committee = committee
    this.#index = index
    this.#secret = secret
    const { degree, parameters } = committee.ring
    const wanted = `FrodoKEM-${FRODO_DIMENSIONS[securityBitsOf(degree, modulusBitsOf(parameters))]}-SHAKE`
    const [mechanism] = frodoMechanisms().filter(({ name }) => name === wanted)
    this.#kem = createKem(committee.ring.core, mechanism)
  }

  transportKeys(): KeyPair {
    const seed = new ByteWriter()
    while (seed.length < this.#kem.lengths.seed)
      seed.bytes(this.#secret.derive('transport', seed.length))
    return this.#kem.keygen(seed.finish().subarray(0, this.#kem.lengths.seed))
  }

  /** One for each party, this one included. */
  async deal({ keyId, transportKeys }: Commitments): Promise<Uint8Array[]> {
    const { threshold, parties } = this.#committee
    const sealed = this.#secret.deal(threshold, parties, keyId).map(async (share, to) => {
      const plain = new ByteWriter()
        .bytes(keyId)
        .u16(this.#index)
        .bytes(this.#halfSeed(keyId, to))
        .bytes(share)
        .finish()
      try {
        return await seal(this.#kem, transportKeys[to], plain)
      } finally {
        for (const secret of [share, plain]) secret.fill(0)
      }
    })
    return Promise.all(sealed)
  }

  async receive(keyId: KeyId, dealings: unknown): Promise<Holding> {
    const committee = this.#committee
    const { ring, parties } = committee
    const given = Array.from(checkArray(dealings, 'The dealings')) as Uint8Array[]
    if (given.length !== parties)
      throw invalidArgument(
        `Give the dealing for party ${this.#index} from each of the ${parties} parties.`,
      )
    const { secretKey } = this.transportKeys()
    const opened = await Promise.all(
      given.map((dealing) => open(this.#kem, secretKey, dealing)),
    ).finally(() => secretKey.fill(0))
    const length = shamirShareBytes(ring)
    const pairSeeds: Uint8Array[] = []
    try {
      return ring.core.call((frame) => {
        const [sum, term] = [frame.allocate(length, 'secret'), frame.allocate(length, 'secret')]
        frame.bytes(sum, length).fill(0)
        for (const plain of opened) {
          const body = new ByteReader(plain, 'dealing')
          const [theirKeyId, from, theirHalf] = [
            body.view(keyId.length),
            body.u16(),
            body.view(HASH_BYTES),
          ]
          if (!equalArrays(theirKeyId, keyId) || from >= parties || pairSeeds[from])
            throw violation(
              `The dealing from party ${from} is repeated, or was made for other commitments.`,
            )
          const halves = [this.#halfSeed(keyId, from), theirHalf]
          pairSeeds[from] = committee.hash(
            'pair',
            ...(from < this.#index ? halves.reverse() : halves),
          )
          frame.bytes(term, length).set(body.view(length))
          body.end()
          frame.wasm.polynomial_add_secret(sum, frame.use(ring), ring.topLevel, term)
        }
        return { share: frame.bytes(sum, length).slice(), pairSeeds }
      })
    } finally {
      for (const plain of opened) plain.fill(0)
    }
  }

  #halfSeed(keyId: KeyId, to: number): Uint8Array {
    return this.#secret.derive('pair', keyId, to)
  }
}

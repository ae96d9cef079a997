// What all holders of one joint key agree on beforehand, and the envelope of their messages.
import { checkArray, checkInteger, invalidArgument, toBytes } from '../../runtime/arguments.js'
import { type ByteReader, type ByteWriter, equalArrays } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'
import { type Hashable, hashOf } from '../../runtime/hash.js'
import { type Kind, seal, unseal } from '../../runtime/wire.js'
import type { Ring } from '../rlwe/ring.js'

export interface CommitteeOptions {
  /** How many hold a share of the key, from 2 to 200. They are numbered from 0. */
  readonly parties: number
  /** How many it takes to decrypt, from 2. By default all. */
  readonly threshold?: number
}

export const COMMITTEE_OPTIONS = ['parties', 'threshold']
export const MOST_PARTIES = 200

export function checkCommittee(options: CommitteeOptions): Required<CommitteeOptions> {
  const parties = checkInteger(options.parties, 'parties', 2, MOST_PARTIES)
  return { parties, threshold: checkInteger(options.threshold ?? parties, 'threshold', 2, parties) }
}

export interface Received {
  readonly party: number
  readonly bytes: Uint8Array
  readonly body: ByteReader
}

export class Committee {
  readonly ring: Ring
  readonly parties: number
  readonly threshold: number
  /** The Galois elements of the evaluation keys. */
  readonly elements: readonly number[]
  readonly #identity: Uint8Array

  /** `purpose` is all else that the parties must have in common. */
  constructor(ring: Ring, threshold: number, elements: readonly number[], ...purpose: Hashable[]) {
    this.ring = ring
    this.parties = ring.parameters.parties ?? 1
    this.threshold = threshold
    this.elements = [...new Set(elements)].sort((x, y) => x - y)
    this.#identity = hashOf(ring.core, ring.identity(), threshold, this.elements.join(), ...purpose)
  }

  /** Whether the secret is dealt out again, so that fewer than all can decrypt. */
  get deals(): boolean {
    return this.threshold < this.parties
  }

  get everyone(): number[] {
    return Array.from({ length: this.parties }, (_, party) => party)
  }

  /** Bound to this committee, and to one use by its label. */
  hash(label: string, ...parts: Hashable[]): Uint8Array {
    return hashOf(this.ring.core, label, this.#identity, ...parts)
  }

  write(kind: Kind, party: number, writeBody: (body: ByteWriter) => void): Uint8Array {
    return seal(this.ring.core, kind, this.#identity, (body) => writeBody(body.u16(party)))
  }

  read(kind: Kind, message: unknown): Received {
    const bytes = toBytes(message, `The ${kind}`)
    const envelope = unseal(this.ring.core, bytes, kind)
    if (!equalArrays(envelope.identity, this.#identity)) {
      throw new CipherloomError(
        'PARAMETER_MISMATCH',
        `The ${kind} was made with other options. All parties must use the same.`,
      )
    }
    const body: ByteReader = envelope.body
    const party = body.u16()
    body.expect(party < this.parties, 'its party is unknown')
    return { party, bytes, body }
  }

  /** In the order of their senders. A message that was sent twice counts once. */
  readEach(kind: Kind, messages: unknown): Received[] {
    const found = new Map<number, Received>()
    for (const message of Array.from(checkArray(messages, `The ${kind}s`))) {
      const received = this.read(kind, message)
      const earlier = found.get(received.party)
      if (earlier && !equalArrays(earlier.bytes, received.bytes))
        throw violation(`Party ${received.party} sent two different ${kind}s.`)
      found.set(received.party, received)
    }
    return [...found.values()].sort((x, y) => x.party - y.party)
  }

  readFromAll(kind: Kind, messages: unknown): Received[] {
    const received = this.readEach(kind, messages)
    checkNoneMissing(kind, this.everyone, received)
    return received
  }
}

export function checkNoneMissing(
  kind: Kind,
  wanted: readonly number[],
  received: readonly Received[],
): void {
  const missing = wanted.filter((party) => !received.some((each) => each.party === party))
  if (missing.length > 0)
    throw invalidArgument(`There is no ${kind} from party ${missing.join(', ')}.`)
}

/** For what no party or server sends while it follows the protocol. */
export function violation(message: string): CipherloomError {
  return new CipherloomError('PROTOCOL_VIOLATION', message)
}

// All that a participant must remember between visits, and its bytes.
import { type ByteReader, equalArrays, textOf, utf8 } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { seal, unseal } from '../../../runtime/wire.js'
import { MOST_ROUNDS } from '../board/messages.js'
import { type KeyPair, PUBLIC_KEY_BYTES, SCALAR_BYTES } from '../board/web-crypto.js'
import type { Invitation } from '../invitation.js'

export interface Roster {
  readonly signingKeys: readonly Uint8Array[]
  readonly agreementKeys: readonly Uint8Array[]
  /** A hash of the study and of every enrolment. */
  readonly digest: Uint8Array
}

export interface Aggregate {
  /** Whose inputs it is the sum of. */
  readonly contributors: readonly number[]
  readonly encrypted: Uint8Array
}

export interface State {
  readonly signingKey: KeyPair
  readonly agreementKey: KeyPair
  /** Its share of the joint key; empty once the totals are there. */
  party: Uint8Array
  roster?: Roster
  /** Its own totals. Once they may have been sent, they are final. */
  input?: { readonly cells: readonly bigint[]; readonly isFinal: boolean }
  /** The only one that it will ever sign or help to decrypt. */
  aggregate?: Aggregate
  /** The round of decryption that it waits for, and since when, in milliseconds. */
  waiting?: { readonly round: number; readonly since: number }
  totals?: readonly bigint[]
}

const KIND = "participant's secret key"

const identityOf = ({ studyId, index }: Invitation) => utf8(`${studyId} ${index}`)

export function writeState(core: Core, invitation: Invitation, state: State): Uint8Array {
  const { signingKey, agreementKey, party, roster, input, aggregate, waiting, totals } = state
  return seal(core, KIND, identityOf(invitation), (body) => {
    const optional = <Value>(value: Value | undefined, write: (value: Value) => unknown) => {
      body.u8(Number(value !== undefined))
      if (value !== undefined) write(value)
    }
    const writeCells = (cells: readonly bigint[]) => body.block(utf8(cells.join()))
    const writeKeys = (keys: readonly Uint8Array[]) => body.list(keys, (key) => body.bytes(key))
    for (const { secret, publicKey } of [signingKey, agreementKey])
      body.bytes(secret).bytes(publicKey)
    body.block(party)
    optional(roster, ({ signingKeys, agreementKeys, digest }) => {
      writeKeys(signingKeys)
      writeKeys(agreementKeys).block(digest)
    })
    optional(input, ({ cells, isFinal }) => writeCells(cells).u8(Number(isFinal)))
    optional(aggregate, ({ contributors, encrypted }) =>
      body.i32Array(Int32Array.from(contributors)).block(encrypted),
    )
    optional(waiting, ({ round, since }) => body.u8(round).f64(since))
    optional(totals, writeCells)
  })
}

export function readState(
  core: Core,
  invitation: Invitation,
  { parties, cellCount }: { parties: number; cellCount: number },
  bytes: unknown,
): State {
  const envelope = unseal(core, bytes, KIND, 'saved state')
  if (!equalArrays(envelope.identity, identityOf(invitation)))
    throw new CipherloomError(
      'KEY_MISMATCH',
      'The saved state belongs to another invitation. Keep one for each.',
    )
  const body: ByteReader = envelope.body
  const optional = <Value>(read: () => Value) => (body.u8() ? read() : undefined)
  const readCells = () => {
    const cells = textOf(body.block()).split(',')
    body.expect(
      cells.length === cellCount && cells.every((cell) => /^\d{1,100}$/.test(cell)),
      'its totals are invalid',
    )
    return cells.map(BigInt)
  }
  const readPair = () => ({
    secret: body.copy(SCALAR_BYTES),
    publicKey: body.copy(PUBLIC_KEY_BYTES),
  })
  const readKeys = () => body.list(() => body.copy(PUBLIC_KEY_BYTES))
  const state = {
    signingKey: readPair(),
    agreementKey: readPair(),
    party: body.block().slice(),
    roster: optional(() => ({
      signingKeys: readKeys(),
      agreementKeys: readKeys(),
      digest: body.block().slice(),
    })),
    input: optional(() => ({ cells: readCells(), isFinal: body.u8() > 0 })),
    aggregate: optional(() => ({
      contributors: [...body.i32Array()],
      encrypted: body.block().slice(),
    })),
    waiting: optional(() => ({ round: body.u8(), since: body.f64() })),
    totals: optional(readCells),
  }
  body.end()
  const { roster, aggregate, waiting } = state
  const lists = roster ? [roster.signingKeys, roster.agreementKeys] : []
  body.expect(
    lists.every(({ length }) => length === parties),
    "its roster is not the study's",
  )
  const contributors = aggregate?.contributors ?? [0]
  body.expect(
    contributors.length > 0 &&
      new Set(contributors.filter((party) => party >= 0 && party < parties)).size ===
        contributors.length,
    "its contributors are not the study's",
  )
  body.expect(
    !waiting || (waiting.round <= MOST_ROUNDS && Number.isFinite(waiting.since)),
    'its round is invalid',
  )
  return state
}

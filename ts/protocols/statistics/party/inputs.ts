// Sending an input, and agreeing on the one list of inputs that is ever decrypted.
import { ByteReader, ByteWriter, equalArrays } from '../../../runtime/bytes.js'
import { violation } from '../../../schemes/threshold/committee.js'
import { forAll, inBatches } from './channel.js'
import type { Seat } from './seat.js'
import type { Aggregate } from './state.js'

const LIST = { topic: 'list', party: 0 } as const

export const mayCloseEarly = ({ study }: Seat): boolean => study.minParties < study.parties
export const isClosed = (seat: Seat): boolean =>
  seat.channel.has(LIST) || seat.state.aggregate !== undefined

export async function sendInput(seat: Seat): Promise<void> {
  const { state, sums, party, channel } = seat
  if (!state.input || isClosed(seat) || channel.has({ topic: 'input', party: seat.index })) return
  const { cells } = state.input
  await seat.save({ input: { cells, isFinal: true } })
  // Sending it again gives the same ciphertext, so the server never holds two to choose from.
  const seed = sums.committee.hash(
    'input seed',
    state.signingKey.secret,
    party.key.id,
    cells.join(),
  )
  await seat.send('input', 0, () => sums.encrypt(party.key, cells, seed))
  await channel.refresh()
}

/** Proposes the inputs that are there. The server keeps the first proposal, which binds nobody. */
export async function proposeList(seat: Seat): Promise<void> {
  const parties = Int32Array.from(seat.channel.senders('input')).sort()
  await seat.send('list', 0, () => new ByteWriter().i32Array(parties).finish())
  await seat.channel.refresh()
}

/** Adds up the signed inputs, and pins the sum. Gives the parties whose inputs are still awaited. */
export async function aggregate(seat: Seat): Promise<number[]> {
  if (seat.state.aggregate) return []
  const awaited = seat.missing('input')
  if (!isClosed(seat) && awaited.length > 0) return awaited
  if (mayCloseEarly(seat)) await proposeList(seat)
  const contributors = mayCloseEarly(seat) ? await readList(seat) : seat.everyone
  let partial: Uint8Array[] = []
  for await (const inputs of inBatches(contributors, (from) => seat.read('input', from)))
    partial = [seat.sums.add([...partial, ...inputs])]
  await seat.save({ aggregate: { contributors, encrypted: partial[0] } })
  return []
}

async function readList(seat: Seat): Promise<number[]> {
  const { parties, minParties } = seat.study
  const body = new ByteReader(await seat.read('list', 0), 'list of inputs')
  const listed = [...body.i32Array()]
  body.end()
  const isValid = listed.every((party, at) => party > (listed[at - 1] ?? -1) && party < parties)
  if (isValid && listed.length >= minParties) return listed
  throw violation(`The proposed list does not have the inputs of ${minParties} different parties.`)
}

/**
 * Any two groups of (N + t) / 2 have t parties in common, and so one that signs only one list.
 * Without closing early there is only one list, and nothing to sign.
 */
export async function endorse(
  seat: Seat,
  { contributors, encrypted }: Aggregate,
): Promise<number[]> {
  if (!mayCloseEarly(seat) || endorsed.has(seat)) return []
  const { study, channel, sums } = seat
  const digest = sums.committee.hash('endorsement', contributors.join(), encrypted)
  await seat.send('endorsement', 0, () => digest)
  await channel.refresh()
  const signers = channel.senders('endorsement')
  if (2 * signers.length < study.parties + study.threshold) return seat.missing('endorsement')
  await forAll(signers, async (from) => {
    if (equalArrays(await seat.read('endorsement', from), digest)) return
    throw violation(
      `${study.names[from]} signed another list of inputs. A study decrypts only one.`,
    )
  })
  endorsed.add(seat)
  return []
}

/** Seats that have counted enough signatures. */
const endorsed = new WeakSet<Seat>()

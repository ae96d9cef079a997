// Sending an input, and agreeing on the one list of inputs that is ever decrypted.
import { equalArrays } from '../../../runtime/bytes.js'
import { violation } from '../../../schemes/threshold/committee.js'
import type { Pad } from '../../../schemes/threshold/sums.js'
import { agree } from '../board/web-crypto.js'
import { forAll, inBatches } from './batches.js'
import type { Seat } from './seat.js'
import type { Aggregate } from './state.js'

/** Seats that have counted enough signatures. */
const endorsed = new WeakSet<Seat>()

export const mayCloseEarly = ({ study }: Seat): boolean => study.minParties < study.parties

/**
 * Whose inputs count, once that is settled. To close early, a party marks a place on the board: it
 * chooses the moment, but not among the inputs.
 */
export function closedList(seat: Seat): readonly number[] | undefined {
  const { channel, state, study } = seat
  if (state.aggregate) return state.aggregate.contributors
  if (!mayCloseEarly(seat)) return seat.missing('input').length === 0 ? seat.everyone : undefined
  const mark = channel.placeOf({ topic: 'list', party: 0 })
  const listed = channel
    .senders('input')
    .filter(
      (party, rank) => rank < study.minParties || channel.placeOf({ topic: 'input', party }) < mark,
    )
  return Number.isFinite(mark) && listed.length >= study.minParties
    ? listed.sort((x, y) => x - y)
    : undefined
}

export async function sendInput(seat: Seat): Promise<void> {
  const { state, sums, party, channel } = seat
  if (!state.input || closedList(seat) || channel.has({ topic: 'input', party: seat.index })) return
  const { cells } = state.input
  const pads = mayCloseEarly(seat) ? [] : await padsOf(seat)
  await seat.save({ input: { cells, isFinal: true } })
  // Sending it again gives the same ciphertext, so the server never holds two to choose from.
  const seed = sums.committee.hash(
    'input seed',
    state.signingKey.secret,
    party.key.id,
    cells.join(),
  )
  await seat.send('input', 0, () => sums.encrypt(party.key, cells, seed, pads))
  await channel.refresh()
}

/** They cancel only in the sum of all inputs, so no crafted input or stolen key opens a single one. */
function padsOf(seat: Seat): Promise<Pad[]> {
  const { index, roster, state, sums, study } = seat
  const others = seat.everyone.filter((party) => party !== index)
  return forAll(others, async (other) => {
    const shared = await agree(state.agreementKey, roster.agreementKeys[other])
    if (!shared) throw violation(`${study.names[other]} enrolled with an invalid key.`)
    // Without the pair's numbers, a party that copies another's key makes two pads cancel.
    const pair = [Math.min(index, other), Math.max(index, other)]
    return {
      seed: sums.committee.hash('input pad', shared, roster.digest, ...pair),
      subtracts: other < index,
    }
  })
}

export async function proposeClosing(seat: Seat): Promise<void> {
  await seat.send('list', 0, () => new Uint8Array())
  await seat.channel.refresh()
}

/** Adds up the signed inputs, and pins the sum. Gives the parties whose inputs are still awaited. */
export async function aggregate(seat: Seat): Promise<number[]> {
  if (seat.state.aggregate) return []
  if (mayCloseEarly(seat) && seat.missing('input').length === 0) await proposeClosing(seat)
  const contributors = closedList(seat)
  if (!contributors) return seat.missing('input')
  // Only a party may close the study.
  if (mayCloseEarly(seat)) await seat.read('list', 0)
  let partial: Uint8Array[] = []
  for await (const inputs of inBatches(contributors, (from) => seat.read('input', from)))
    partial = [seat.sums.add([...partial, ...inputs])]
  await seat.save({ aggregate: { contributors, encrypted: partial[0] } })
  return []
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
  const [signers, quorum] = [channel.senders('endorsement'), (study.parties + study.threshold) / 2]
  if (signers.length < quorum) return seat.missing('endorsement')
  const agrees = await forAll(signers, async (from) =>
    equalArrays(await seat.read('endorsement', from), digest),
  )
  const dissenters = signers.filter((_, at) => !agrees[at])
  if (study.parties - dissenters.length < quorum) {
    const names = dissenters.map((party) => study.names[party]).join(', ')
    throw violation(`${names} signed another list of inputs. A study decrypts only one.`)
  }
  if (signers.length - dissenters.length < quorum) return seat.missing('endorsement')
  endorsed.add(seat)
  return []
}

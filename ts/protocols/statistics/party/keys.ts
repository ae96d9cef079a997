// The first two rounds: enrolling with a commitment, and revealing a share of the public key.
// Each step gives the parties that it still waits for.
import { equalArrays } from '../../../runtime/bytes.js'
import { violation } from '../../../schemes/threshold/committee.js'
import { forAll } from './batches.js'
import { alreadyUsed, type Seat } from './seat.js'

/** Seats whose enrolment on the board has been seen to be their own. */
const enrolled = new WeakSet<Seat>()

export async function enrol(seat: Seat): Promise<number[]> {
  const { channel, index, party, state } = seat
  if (state.roster) return []
  const slot = { topic: 'enrolment', party: index } as const
  const signingKey = state.signingKey.publicKey
  if (!channel.has(slot)) {
    await seat.ensureSaved()
    await seat.fill(slot, () =>
      channel.enrol({
        signingKey,
        agreementKey: state.agreementKey.publicKey,
        commitment: party.commit(),
      }),
    )
    await channel.refresh()
  }
  if (
    !enrolled.has(seat) &&
    !equalArrays((await channel.readEnrolment(index)).signingKey, signingKey)
  )
    throw alreadyUsed()
  enrolled.add(seat)
  return seat.missing('enrolment')
}

export async function makeKey(seat: Seat): Promise<number[]> {
  const { channel, index, party, everyone } = seat
  if (party.stage === 'confirmed') return []
  if (!seat.state.roster || !channel.has({ topic: 'reveal', party: index })) await reveal(seat)
  const awaited = seat.missing('reveal')
  if (awaited.length > 0) return awaited
  const reveals = await forAll(everyone, (from) => seat.read('reveal', from))
  const dealings = await forAll(seat.sums.committee.deals ? everyone : [], (from) =>
    seat.read('dealing', from, index),
  )
  await party.confirm(reveals, dealings)
  await seat.save()
  return []
}

async function reveal(seat: Seat): Promise<void> {
  const { channel, party, state, sums } = seat
  const enrolments = await forAll(seat.everyone, (from) => channel.readEnrolment(from))
  const signingKeys = enrolments.map(({ signingKey }) => signingKey)
  const agreementKeys = enrolments.map(({ agreementKey }) => agreementKey)
  const commitments = enrolments.map(({ commitment }) => commitment)
  const digest = sums.committee.hash('roster', ...signingKeys, ...agreementKeys, ...commitments)
  if (
    !equalArrays(signingKeys[seat.index], state.signingKey.publicKey) ||
    !equalArrays(agreementKeys[seat.index], state.agreementKey.publicKey)
  )
    throw alreadyUsed()
  if (state.roster && !equalArrays(state.roster.digest, digest))
    throw violation('The roster has changed since it was complete.')
  const { message, dealings } = await party.reveal(commitments)
  await seat.save({ roster: { signingKeys, agreementKeys, digest } })
  // The reveal comes last, so that it tells the others that the dealings are there.
  await forAll([...dealings.keys()], (to) => seat.send('dealing', to, () => dealings[to]))
  await seat.send('reveal', 0, () => message)
  await channel.refresh()
}

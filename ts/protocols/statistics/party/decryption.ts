// Rounds of decryption. With t of N, a round is for the first t parties that say they are ready,
// and if one of them then stays away, the others start the next.
import { MOST_ROUNDS, type Topic } from '../board/messages.js'
import { forAll } from './batches.js'
import type { Seat } from './seat.js'
import type { Aggregate } from './state.js'

/** Does this party's part. Gives those who are awaited, or nobody once the totals are saved. */
export async function decrypt(
  seat: Seat,
  { encrypted }: Aggregate,
  patienceMs: number,
): Promise<number[]> {
  const isComplete = (members: number[], round: number) =>
    isFull(seat, members) && seat.missing('share', round, members).length === 0
  const steps = [
    () => answer(seat, encrypted),
    () => volunteer(seat, patienceMs),
    () => answer(seat, encrypted),
  ]
  for (const step of steps) if (!roundsOf(seat).some(isComplete)) await step()

  const rounds = roundsOf(seat)
  const complete = rounds.findIndex(isComplete)
  if (complete < 0) {
    const [round, members] = [rounds.length - 1, rounds[rounds.length - 1]]
    if (!isFull(seat, members)) return seat.everyone.filter((party) => !members.includes(party))
    return seat.missing('share', round, members).sort((x, y) => x - y)
  }
  const shares = await forAll(rounds[complete], (from) => seat.read('share', from, complete))
  await seat.save({ totals: seat.sums.combine(seat.party.key, encrypted, shares) })
  return []
}

const isFull = ({ study }: Seat, members: readonly number[]) => members.length === study.threshold

/** The members so far of each round that has begun. */
function roundsOf(seat: Seat): number[][] {
  const { channel, sums, study } = seat
  if (!sums.committee.deals) return [seat.everyone]
  const placeOf = (topic: Topic, party: number, detail: number) =>
    channel.placeOf({ topic, party, detail })
  const rounds: number[][] = []
  for (let round = 0, opened = -1; round < MOST_ROUNDS; round++) {
    // A party that still owes a share doesn't count, so it can hold up only one round.
    const counts = (party: number) => {
      const place = placeOf('ready', party, round)
      return (
        place > opened &&
        rounds.every(
          (members, earlier) =>
            !members.includes(party) || placeOf('share', party, earlier) < place,
        )
      )
    }
    const members = channel.senders('ready', round).filter(counts).slice(0, study.threshold)
    if (members.length > 0 || round === 0) rounds.push(members)
    if (!isFull(seat, members)) break
    opened = placeOf('ready', members[members.length - 1], round)
  }
  return rounds
}

/** A party that comes back answers the rounds that it missed too, and may so complete one. */
async function answer(seat: Seat, encrypted: Uint8Array): Promise<void> {
  for (const [round, parties] of roundsOf(seat).entries()) {
    if (!isFull(seat, parties) || !seat.missing('share', round, parties).includes(seat.index))
      continue
    // The server can't make a round up.
    if (seat.sums.committee.deals) await forAll(parties, (from) => seat.read('ready', from, round))
    const share = seat.party.decryptionShare(encrypted, { round, parties })
    await seat.save()
    await seat.send('share', round, () => share)
    await seat.channel.refresh()
  }
}

async function volunteer(seat: Seat, patienceMs: number): Promise<void> {
  if (!seat.sums.committee.deals) return
  const rounds = roundsOf(seat)
  let round = rounds.length - 1
  if (isFull(seat, rounds[round])) {
    // The time is saved, since a party's visits may all be short.
    if (seat.state.waiting?.round !== round)
      await seat.save({ waiting: { round, since: Date.now() } })
    const waitedMs = Math.abs(Date.now() - (seat.state.waiting?.since ?? 0))
    if (waitedMs < patienceMs || ++round === MOST_ROUNDS) return
  }
  if (seat.channel.has({ topic: 'ready', party: seat.index, detail: round })) return
  await seat.send('ready', round, () => new Uint8Array())
  await seat.channel.refresh()
}

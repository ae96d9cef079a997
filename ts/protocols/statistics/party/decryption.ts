// Rounds of decryption. With t of N, a round is for the first t parties that say they are ready,
// and if one of them then stays away, the others start the next.
import { MOST_ROUNDS } from '../board/messages.js'
import { forAll } from './channel.js'
import type { Seat } from './seat.js'
import type { Aggregate } from './state.js'

export class Decryption {
  readonly #seat: Seat
  readonly #patienceMs: number
  /** When each round was first seen to have all its members. */
  readonly #fullSince = new Map<number, number>()

  constructor(seat: Seat, patienceMs: number) {
    this.#seat = seat
    this.#patienceMs = patienceMs
  }

  /** Does this party's part. Gives those who are awaited, or nobody once the totals are saved. */
  async advance({ encrypted }: Aggregate): Promise<number[]> {
    const seat = this.#seat
    if (!this.#completeRound()) {
      await this.#volunteer()
      // A party that comes back answers the rounds that it missed too, and may so complete one.
      for (const [round, parties] of this.#rounds().entries()) {
        if (!parties.includes(seat.index) || parties.length < seat.study.threshold) continue
        await seat.send('share', round, async () => {
          const share = seat.party.decryptionShare(encrypted, { round, parties })
          await seat.save()
          return share
        })
      }
      await seat.channel.refresh()
    }
    const complete = this.#completeRound()
    if (!complete) return this.#awaited()
    const shares = await forAll(complete.parties, (from) =>
      seat.read('share', from, complete.round),
    )
    await seat.save({ totals: seat.sums.combine(seat.party.key, encrypted, shares) })
    return []
  }

  /** The members so far of each round that has begun. */
  #rounds(): number[][] {
    const { channel, sums, study, everyone } = this.#seat
    if (!sums.committee.deals) return [everyone]
    const membersOf = (round: number) => channel.senders('ready', round).slice(0, study.threshold)
    const rounds = [membersOf(0)]
    while (
      rounds[rounds.length - 1].length === study.threshold &&
      membersOf(rounds.length).length > 0
    )
      rounds.push(membersOf(rounds.length))
    return rounds
  }

  #completeRound(): { round: number; parties: number[] } | undefined {
    const seat = this.#seat
    return this.#rounds()
      .map((parties, round) => ({ round, parties }))
      .find(
        ({ round, parties }) =>
          parties.length >= seat.study.threshold &&
          seat.missing('share', round, parties).length === 0,
      )
  }

  async #volunteer(): Promise<void> {
    const seat = this.#seat
    if (!seat.sums.committee.deals) return
    const rounds = this.#rounds()
    let round = rounds.length - 1
    if (rounds[round].length === seat.study.threshold) {
      const since = this.#fullSince.get(round) ?? performance.now()
      this.#fullSince.set(round, since)
      const othersAreLate = seat
        .missing('share', round, rounds[round])
        .some((party) => party !== seat.index)
      if (!othersAreLate || performance.now() - since < this.#patienceMs || ++round === MOST_ROUNDS)
        return
    }
    await seat.send('ready', round, () => new Uint8Array())
    await seat.channel.refresh()
  }

  #awaited(): number[] {
    const seat = this.#seat
    const rounds = this.#rounds()
    const round = rounds.length - 1
    if (rounds[round].length < seat.study.threshold) return seat.missing('ready', round)
    return seat.missing('share', round, rounds[round]).sort((x, y) => x - y)
  }
}

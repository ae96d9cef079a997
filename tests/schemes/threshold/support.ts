import type * as threshold from 'cipherloom/threshold'

interface Joint<Encrypted, Keys> {
  createParty(index: number): threshold.Party<Encrypted>
  loadParty(saved: Uint8Array): threshold.Party<Encrypted>
  jointKeys(transcript: threshold.Transcript): Keys
}

/** Runs all rounds. Each party is saved and loaded between them, so only bytes are carried over. */
export async function makeKeys<Encrypted, Keys>(joint: Joint<Encrypted, Keys>, count: number) {
  let parties = Array.from({ length: count }, (_, index) => joint.createParty(index))
  const each = async <Result>(step: (party: threshold.Party<Encrypted>) => Result) => {
    const results = await Promise.all(parties.map(step))
    parties = parties.map((party) => joint.loadParty(party.toBytes()))
    return results
  }
  const commitments = await each((party) => party.commit())
  const revealed = await each((party) => party.reveal(commitments.toReversed()))
  const reveals = revealed.map(({ message }) => message)
  const dealingsFor = (index: number) =>
    revealed.flatMap(({ dealings }) => dealings.slice(index, index + 1))
  const confirmations = await each((party) => party.confirm(reveals, dealingsFor(party.index)))
  const transcript = { commitments, reveals, confirmations }
  return { parties, transcript, dealingsFor, keys: joint.jointKeys(transcript) }
}

// Parties that were saved between the rounds of making a joint key, and go on in this release.
import * as threshold from 'cipherloom/threshold'
import { expect } from 'vitest'
import type { Scenario, Shelf } from './shelf.js'

/** Saves party 0 after it has revealed, and the others after they have committed. */
async function storeParties(shelf: Shelf, context) {
  const parties = Array.from({ length: context.parties }, (_, at) => context.createParty(at))
  const commitments = parties.map((party) => party.commit())
  const first = await parties[0].reveal(commitments)
  shelf.putList('commitment', commitments)
  shelf.putList(
    'party',
    parties.map((party) => party.toBytes()),
  )
  return first
}

/** The stored commitments hold the reveals' hashes, so the reveals must keep their bytes. */
async function resume(shelf: Shelf, context, oldDealing?: Uint8Array) {
  const commitments = shelf.list('commitment', context.parties)
  const load = () => shelf.list('party', context.parties).map((saved) => context.loadParty(saved))
  const parties = load()
  const revealed = await Promise.all(parties.map((party) => party.reveal(commitments)))
  // Party 0 confirms from its saved state alone.
  parties[0] = load()[0]
  if (oldDealing) revealed[0].dealings[1] = oldDealing
  const reveals = revealed.map(({ message }) => message)
  const confirmations = await Promise.all(
    parties.map((party) =>
      party.confirm(
        reveals,
        revealed.flatMap(({ dealings }) => dealings[party.index] ?? []),
      ),
    ),
  )
  return { parties, transcript: { commitments, reveals, confirmations } }
}

function decrypt(keys, [first, second], ciphertext): number[] {
  const shares = [first, second].map((party) =>
    party.decryptionShare(ciphertext, { parties: [0, 1] }),
  )
  return keys.combine(ciphertext, shares).slice(0, 3)
}

const twoOfThree = () =>
  threshold.createContext({ parties: 3, threshold: 2, depth: 0, plainBits: 17 })
const multiplying = () =>
  threshold.createContext({ parties: 2, depth: 1, plainModulus: 17, encoding: 'coefficients' })

export const ROUND_SCENARIOS: Record<string, Scenario> = {
  dealing: {
    async store(shelf) {
      const { dealings } = await storeParties(shelf, await twoOfThree())
      shelf.put({ dealing: dealings[1] })
    },
    async open(shelf) {
      const context = await twoOfThree()
      const { parties, transcript } = await resume(shelf, context, shelf.get('dealing'))
      const keys = context.jointKeys(transcript)
      expect(decrypt(keys, parties, keys.publicKey.encrypt([4, -7]))).toEqual([4, -7, 0])
    },
  },
  relinearization: {
    async store(shelf) {
      const context = await multiplying()
      await storeParties(shelf, context)
      const { transcript } = await resume(shelf, context)
      const { evaluationKeys } = context.jointKeys(transcript)
      shelf.put({ confirmation: transcript.confirmations[0], evaluationKeys })
    },
    async open(shelf) {
      const context = await multiplying()
      const { parties, transcript } = await resume(shelf, context)
      transcript.confirmations[0] = shelf.get('confirmation')
      const keys = context.jointKeys(transcript)
      const stored = context.load(shelf.get('evaluationKeys'), 'evaluationKeys')
      const [x, y] = [keys.publicKey.encrypt([2, 1]), keys.publicKey.encrypt([3, -1])]
      for (const evaluationKeys of [keys.evaluationKeys, stored]) {
        const product = context.evaluator(evaluationKeys).multiply(x, y)
        expect(decrypt(keys, parties, product)).toEqual([6, 1, -1])
      }
    },
  },
}

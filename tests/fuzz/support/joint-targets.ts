// Joint keys: the messages of key generation and decryption, and a party's saved state.
import * as program from 'cipherloom/program'
import * as threshold from 'cipherloom/threshold'
import type { Target, Trial } from './campaign.js'

/** Only the first party's messages are forged: those of the others are of the same kinds. */
const forgeFirst = (forge: Trial['forge'], [first, ...rest]: Uint8Array[]) => [
  forge(first),
  ...rest,
]

async function makeKeys(context, size: number, forge: Trial['forge'] = (bytes) => bytes) {
  const parties = Array.from({ length: size }, (_, index) => context.createParty(index))
  const commitments = forgeFirst(
    forge,
    parties.map((party) => party.commit()),
  )
  const revealed = []
  for (const party of parties.toReversed()) revealed.unshift(await party.reveal(commitments))
  const reveals = forgeFirst(
    forge,
    revealed.map(({ message }) => message),
  )
  const confirmations = []
  for (const party of parties) {
    const dealings = revealed.flatMap((each) => each.dealings[party.index] ?? [])
    confirmations.push(
      await party.confirm(
        reveals,
        party.index === 1 && dealings.length ? forgeFirst(forge, dealings) : dealings,
      ),
    )
  }
  const keys = context.jointKeys({
    commitments,
    reveals,
    confirmations: forgeFirst(forge, confirmations),
  })
  return { keys, saved: parties.map((party) => party.toBytes()) }
}

function decrypt(context, { keys, saved }, encrypted, forge: Trial['forge']): void {
  const shares = forgeFirst(forge, saved.slice(0, 2)).map((state) =>
    context.loadParty(state).decryptionShare(encrypted, { parties: [0, 1] }),
  )
  keys.combine(encrypted, forgeFirst(forge, shares))
}

const context = await threshold.createContext({ parties: 3, threshold: 2, depth: 0, plainBits: 17 })
const committee = await makeKeys(context, 3)
const ciphertext = committee.keys.publicKey.encrypt([1]).toBytes()
const joint = await program.compileJoint({ x: program.integer(0, 9) }, ({ x }) => x.add(1), {
  parties: 2,
})
const pair = await makeKeys(joint, 2)

export const jointTargets: Target[] = [
  { name: 'joint key generation', cases: 2, run: ({ forge }) => makeKeys(context, 3, forge) },
  {
    name: 'joint decryption',
    cases: 6,
    run: ({ forge }) => decrypt(context, committee, context.load(forge(ciphertext)), forge),
  },
  {
    name: 'joint program',
    cases: 6,
    run: ({ forge }) =>
      decrypt(joint, pair, pair.keys.evaluate([forge(pair.keys.encrypt({ x: 1 }))]), forge),
  },
]

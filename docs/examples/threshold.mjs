// Three parties make a key together, and any two of them can decrypt.
import * as threshold from 'cipherloom/threshold'

const context = await threshold.createContext({ parties: 3, threshold: 2, depth: 1, plainBits: 20 })
const parties = [0, 1, 2].map((index) => context.createParty(index))

const commitments = parties.map((party) => party.commit())
const revealed = await Promise.all(parties.map((party) => party.reveal(commitments)))
const reveals = revealed.map(({ message }) => message)
const dealingsFor = (party) => revealed.map(({ dealings }) => dealings[party.index])
const confirmations = await Promise.all(
  parties.map((party) => party.confirm(reveals, dealingsFor(party))),
)
const keys = context.jointKeys({ commitments, reveals, confirmations })

const [prices, amounts] = [keys.publicKey.encrypt([120, 45]), keys.publicKey.encrypt([3, -10])]
const bill = context.evaluator(keys.evaluationKeys).multiply(prices, amounts)
const shares = [0, 2].map((index) => parties[index].decryptionShare(bill, { parties: [0, 2] }))
console.log(keys.combine(bill, shares).slice(0, 2)) // [ 360, -450 ]

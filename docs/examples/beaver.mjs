// Beaver triples from two batch OLEs, and then one multiplication of shared values with each.
import { randomInt } from 'node:crypto'
import * as ole from 'cipherloom/ole'

const modulus = BigInt(ole.findBatchModulus(32))
const count = 3
const reduce = (value) => ((value % modulus) + modulus) % modulus
const each = (formula) => Array.from({ length: count }, (_, i) => reduce(formula(i)))
const random = () => each(() => BigInt(randomInt(Number(modulus))))

/** Additive shares of x[i] * y[i], for the party with x and the party with y. */
async function shareProducts(x, y) {
  const receiver = await ole.createReceiver({ modulus })
  const sender = await ole.createSender(receiver.setup)
  const mask = random()
  const masked = receiver.finish(sender.respond(receiver.request(x), y, mask))
  return [masked.map(BigInt), each((i) => -mask[i])]
}

// Each party picks its shares of a and b. Of c = a * b, only the two cross terms need the other.
const alice = { a: random(), b: random() }
const bob = { a: random(), b: random() }
const [aliceFirst, bobFirst] = await shareProducts(alice.a, bob.b)
const [aliceSecond, bobSecond] = await shareProducts(alice.b, bob.a)
alice.c = each((i) => alice.a[i] * alice.b[i] + aliceFirst[i] + aliceSecond[i])
bob.c = each((i) => bob.a[i] * bob.b[i] + bobFirst[i] + bobSecond[i])

// Later, Alice has prices and Bob has amounts. As shares, the other party's part of each is zero.
const prices = [120n, 75n, 300n]
const amounts = [2n, 10n, 1n]
// They publish their shares of d = price - a and e = amount - b. A triple is used once.
const d = each((i) => prices[i] - alice.a[i] - bob.a[i])
const e = each((i) => amounts[i] - alice.b[i] - bob.b[i])
const shareOf = ({ a, b, c }) => each((i) => c[i] + d[i] * b[i] + e[i] * a[i])
const [aliceShare, bobShare] = [shareOf(alice), shareOf(bob)]
const products = each((i) => aliceShare[i] + bobShare[i] + d[i] * e[i])
console.log(products.join(', ')) // 240, 750, 300

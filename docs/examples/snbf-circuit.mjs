// SNBF's filtering step, as Bian prints it, with every product on the Karatsuba-Montgomery circuit.
import { createHash } from 'node:crypto'
import * as hardware from 'cipherloom/hardware'
import * as paillier from 'cipherloom/paillier'

// Any prime works. The thesis takes 61, which makes false matches rare and the simulation slow.
const HASH_BITS = 7
const mail = ['cheap', 'lunch', 'today']
const filter = [
  { word: 'cheap', weight: 3 },
  { word: 'pills', weight: 1 },
  { word: 'today', weight: 2 },
]
/** @param {string} word */
function bitsOf(word) {
  const hash = createHash('sha256').update(word).digest()
  return Array.from({ length: HASH_BITS }, (_, at) => (hash[at >> 3] >> (at & 7)) & 1)
}

// The sender encrypts each bit position of all the words at once, and its complement.
const { publicKey, secretKey } = await paillier.generateKeys(1024, { insecure: true })
const query = Array.from({ length: HASH_BITS }, (_, at) =>
  [0, 1].map((wanted) => {
    const slots = mail.map((word) => (bitsOf(word)[at] === wanted ? 1n : 0n))
    return publicKey.encrypt(slots.reduceRight((all, slot) => (all << 10n) + slot, 0n)).toInteger()
  }),
)

const { files, top, parameters } = hardware.getDesign('karatsuba-2048')
const circuit = await hardware.simulate(files, { top, parameters })
const modulus = publicKey.toIntegers().n ** 2n
// Newton's iteration for 1 / modulus mod R, where R = 2^2048.
let inverse = 1n
for (let bits = 1; bits < 2048; bits *= 2) {
  inverse = BigInt.asUintN(2048, inverse * (2n - modulus * inverse))
}
circuit.set('modulus_i', modulus)
circuit.set('inverse_i', BigInt.asUintN(2048, -inverse))
circuit.set('reset_i', 1)
circuit.tick()
circuit.set('reset_i', 0)

const measured = { products: 0, cycles: 0, rounds: 0, waiting: 0 }
/**
 * Streams independent pairs through the pipeline, and gives a b / R for each.
 * @param {bigint[][]} pairs
 */
function multiply(pairs) {
  const products = []
  for (let cycle = 0; products.length < pairs.length; cycle++) {
    const [a, b] = pairs[cycle] ?? [0n, 0n]
    circuit.set('valid_i', Number(cycle < pairs.length))
    circuit.set('a_i', a)
    circuit.set('b_i', b)
    circuit.tick()
    if (circuit.get('valid_o')) products.push(circuit.get('product_o'))
    measured.cycles++
    if (products.length === 0) measured.waiting++
  }
  measured.products += pairs.length
  measured.rounds++
  return products
}

/**
 * The product of each list, halving them all in each round.
 * @param {bigint[][]} lists
 */
function multiplyOut(lists) {
  while (lists.some((list) => list.length > 1)) {
    const pairs = lists.map((list) =>
      Array.from({ length: list.length >> 1 }, () => list.splice(0, 2)),
    )
    const products = multiply(pairs.flat())
    for (const [at, list] of lists.entries()) list.push(...products.splice(0, pairs[at].length))
  }
  return lists.flat()
}

// The server: XNOR and count, and then embed the weights. Each product divides by R, so one more
// factor leaves a count in Montgomery form, and a factor of 1 takes the result out of it.
const entry = 2n ** BigInt(2048 * (HASH_BITS + 1)) % modulus
const counts = multiplyOut(
  filter.map(({ word }) => [entry, ...bitsOf(word).map((bit, at) => query[at][bit])]),
)
const reply = multiplyOut(filter.map(({ weight }, at) => [1n, ...Array(weight).fill(counts[at])]))

// The recipient: a slot that HASH_BITS divides is a match, and the quotient is its weight.
const found = reply.map((x) => {
  const plaintext = secretKey.decrypt(publicKey.fromInteger(x))
  const slots = mail.map((_, at) => Number((plaintext >> BigInt(10 * at)) & 1023n))
  return slots.reduce((sum, slot) => sum + (slot % HASH_BITS === 0 ? slot / HASH_BITS : 0), 0)
})
console.log(found) // [ 3, 0, 2 ]

const latency = measured.waiting / measured.rounds + 1
const interval = (measured.cycles - measured.waiting) / measured.products
console.log(`${measured.products} products in ${measured.cycles} cycles`) // 27 products in 317 cycles
console.log(`latency ${latency}, then one product every ${interval}`) // latency 59, then one product every 1

// The thesis counts 734,147 products for 10,000 words, and 287 words a mail in batches of 100.
/** @param {number} cyclesPerProduct */
const secondsPerMail = (cyclesPerProduct) =>
  (Math.ceil(287 / 100) * (734_147 * cyclesPerProduct + latency - 1) * 69e-9).toFixed(3)
console.log(`${secondsPerMail(interval)} s with three multipliers`) // 0.152 s with three multipliers
console.log(`${secondsPerMail(3 * interval)} s with one, used three times`) // 0.456 s with one, used three times

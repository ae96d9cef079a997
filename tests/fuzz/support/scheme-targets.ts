// The keys, ciphertexts and messages of the schemes: each is loaded, and then put to work.
import * as bfv from 'cipherloom/bfv'
import * as ckks from 'cipherloom/ckks'
import * as gsw from 'cipherloom/gsw'
import * as kem from 'cipherloom/kem'
import * as lwe from 'cipherloom/lwe'
import * as ole from 'cipherloom/ole'
import * as paillier from 'cipherloom/paillier'
import type { Target } from './campaign.js'

/** Two targets: the context's keys, and its ciphertexts. */
async function contextTargets(
  name: string,
  context,
  value: unknown,
  variantsOf,
): Promise<Target[]> {
  const keys = await context.generateKeys()
  const fresh = keys.publicKey.encrypt(value)
  const evaluator = context.evaluator?.(keys.evaluationKeys)
  const stored = Object.entries(keys).map(([kind, key]) => [kind, key.toBytes()])
  const variants = [fresh, ...variantsOf(fresh, keys, evaluator)].map((each) => each.toBytes())
  const decrypt = (ciphertext) => keys.secretKey.decrypt(ciphertext)
  const loadKeys: Target['run'] = async ({ forge, use }) => {
    const own = Object.fromEntries(
      stored.map(([kind, bytes]) => [kind, context.load(forge(bytes))]),
    )
    await use(() => own.secretKey.decrypt(own.publicKey.encrypt(value)))
    if (own.evaluationKeys)
      await use(() => decrypt(context.evaluator(own.evaluationKeys).multiply(fresh, fresh)))
  }
  const loadCiphertexts: Target['run'] = async ({ forge, use }) => {
    for (const bytes of variants) {
      const forged = forge(bytes)
      const x = context.load(forged)
      // Not every real ciphertext has room for every operation.
      if (bytes !== variants[0] && Buffer.compare(forged, bytes) === 0) continue
      await use(() => [x.noiseBudget, x.toBytes(), decrypt(x)])
      for (const operation of evaluator ? ['add', 'multiply'] : [])
        for (const y of [x, fresh]) await use(() => decrypt(evaluator[operation](x, y)))
    }
  }
  return [
    { name: `${name} keys`, cases: 6, run: loadKeys },
    { name: `${name} ciphertexts`, cases: 10, run: loadCiphertexts },
  ]
}

const seededAndSquared =
  (value: unknown) =>
  (fresh, { secretKey }, evaluator) => [secretKey.encrypt(value), evaluator.multiply(fresh, fresh)]
const lattice = { insecure: true, parameters: { n: 16, q: 2 ** 26, sigma: 3.2 } }
const compressed = (x) => ['round', 'drum'].map((method) => x.compress({ method, droppedBits: 2 }))

async function paillierTarget(): Promise<Target> {
  const insecure = { insecure: true }
  const keys = await paillier.generateKeys(1024, insecure)
  const ciphertexts = [keys.publicKey.encrypt(5n), keys.publicKey.encryptSlots([1, 2])]
  return {
    name: 'Paillier',
    cases: 8,
    async run({ forge, use }) {
      const publicKey = await paillier.loadPublicKey(forge(keys.publicKey.toBytes()), insecure)
      const secretKey = await paillier.loadSecretKey(forge(keys.secretKey.toBytes()), insecure)
      await use(() => secretKey.decrypt(publicKey.encrypt(1n)))
      const [x, slots] = ciphertexts.map((each) => publicKey.load(forge(each.toBytes())))
      await use(() => secretKey.decrypt(publicKey.multiply(publicKey.add(x, x), 3n)))
      await use(() => secretKey.decryptSlots(publicKey.add(slots, slots)))
    },
  }
}

const oleTarget = (name: string, options: ole.Options): Target => ({
  name,
  cases: 6,
  async run({ forge }) {
    const receiver = await ole.createReceiver(options)
    const sender = await ole.createSender(forge(receiver.setup))
    receiver.finish(forge(sender.respond(forge(receiver.request([1, 2])), [1, 2], [5, 5])))
  },
})

const mechanism = await kem.load('NewHope-512-CCA')
const exchange = await kem.loadExchange('Frodo-I')

export const schemeTargets: Target[] = [
  ...(await contextTargets(
    'BFV',
    await bfv.createContext({ depth: 1, plainBits: 17 }),
    [1, 2],
    seededAndSquared([1]),
  )),
  ...(await contextTargets(
    'CKKS',
    await ckks.createContext({ depth: 1, precisionBits: 8, maxValue: 2, maxResult: 4 }),
    [0.5],
    seededAndSquared([0.5]),
  )),
  ...(await contextTargets('ring-GSW', await gsw.createContext(), 1, (_, { secretKey }) => [
    secretKey.encrypt([1, 0]),
    secretKey.encryptVector([1, 1]),
  ])),
  ...(await contextTargets(
    'LP',
    await lwe.createContext({ scheme: 'lp', ...lattice }),
    [1, 0],
    compressed,
  )),
  ...(await contextTargets(
    'GSW',
    await lwe.createContext({ scheme: 'gsw', maxValue: 3, ...lattice }),
    1,
    (x, { secretKey }, evaluator) => [
      secretKey.encrypt(1),
      ...compressed(evaluator.multiply(x, x)),
    ],
  )),
  await paillierTarget(),
  oleTarget('OLE messages', { modulus: 257 }),
  oleTarget('OLE messages in slots', { modulus: ole.findBatchModulus(20) }),
  {
    name: 'sealed message',
    cases: 15,
    async run({ forge }) {
      const { publicKey, secretKey } = mechanism.keygen()
      await kem.open(
        mechanism,
        secretKey,
        forge(await kem.seal(mechanism, publicKey, Uint8Array.of(1))),
      )
    },
  },
  {
    name: 'key exchange',
    cases: 4,
    run({ forge }) {
      const offer = exchange.offer()
      offer.finish(forge(exchange.answer(forge(offer.message)).message))
    },
  },
]

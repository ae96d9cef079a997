import * as bfv from 'cipherloom/bfv'
import * as threshold from 'cipherloom/threshold'
import { describe, expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { resealed } from '../../support/tamper.js'
import { makeKeys } from './support.js'

const allOfFive = await threshold.createContext({
  parties: 5,
  depth: 1,
  plainBits: 20,
  rotations: [1],
  swapRows: true,
})
const allOfFiveKeys = await makeKeys(allOfFive, 5)

describe('all of five', () => {
  const context = allOfFive
  const { parties, keys, transcript } = allOfFiveKeys
  const decrypt = (x: bfv.Ciphertext) =>
    keys.combine(
      x,
      parties.map((party) => party.decryptionShare(x)),
    )

  test('10, 20, 30, 40 and -50 add up to 50, and four shares decrypt nothing', () => {
    const publicKey = context.load(keys.publicKey.toBytes(), 'publicKey')
    const inputs = [10, 20, 30, 40, -50].map((value) =>
      context.load(publicKey.encrypt([value]).toBytes()),
    )
    const sum = inputs.reduce((x, y) => context.evaluator().add(x, y))
    const shares = parties.map((party) => party.decryptionShare(sum))
    expect(keys.combine(sum, [...shares, shares[2]]).slice(0, 2)).toEqual([50, 0])
    expect(() => keys.combine(sum, shares.slice(1))).toThrow(
      failure('INVALID_ARGUMENT', /from party 0/),
    )
    expect(() => parties[0].decryptionShare(sum, { parties: [0, 1, 2, 3] })).toThrow(
      failure('INVALID_ARGUMENT', /takes 5/),
    )
  })

  test('products and rotations match big integers, also after shrinking', () => {
    const evaluator = context.evaluator(
      context.load(keys.evaluationKeys.toBytes(), 'evaluationKeys'),
    )
    const [t, half, random] = [BigInt(context.plainModulus), context.degree / 2, new Random(5)]
    const [x, y] = [0, 1].map(() => random.ints(context.degree, -500_000, 500_000))
    const product = evaluator.multiply(keys.publicKey.encrypt(x), keys.publicKey.encrypt(y))
    const moved = evaluator.swapRows(evaluator.rotate(product, 1))
    const expected = x.map((_, slot) => {
      const from = (slot < half ? half : 0) + ((slot + 1) % half)
      const residue = (((BigInt(x[from]) * BigInt(y[from])) % t) + t) % t
      return Number(2n * residue > t ? residue - t : residue)
    })
    expect(decrypt(moved)).toEqual(expected)
    const small = evaluator.shrink(moved)
    expect(small.toBytes().length).toBeLessThan(moved.toBytes().length)
    expect(decrypt(small)).toEqual(expected)
  })

  test('squaring gives the right value until flooding could no longer hide the noise', () => {
    const evaluator = context.evaluator(keys.evaluationKeys)
    let [x, value] = [keys.publicKey.encrypt([3]), 3]
    expect(() => {
      for (;;) {
        x = evaluator.multiply(x, x)
        value **= 2
        expect(decrypt(x)[0]).toBe(value)
      }
    }).toThrow(failure('NOISE_BUDGET_EXCEEDED', /depth/))
    expect(value).toBeGreaterThan(3)
  })

  test('a share for another ciphertext, or a changed one, gives an error and no number', () => {
    const [x, y] = [1, 2].map((value) => keys.publicKey.encrypt([value]))
    const shares = parties.map((party) => party.decryptionShare(x))
    expect(() => keys.combine(y, shares)).toThrow(
      failure('PROTOCOL_VIOLATION', /another ciphertext/),
    )
    const changed = resealed(shares[3], (bytes) => {
      bytes[5000] ^= 1
    })
    expect(() => keys.combine(x, shares.with(3, changed))).toThrow(
      failure('DECRYPTION_FAILED', /don't add up/),
    )
    expect(() => keys.combine(x, [...shares, changed])).toThrow(
      failure('PROTOCOL_VIOLATION', /Party 3 sent two/),
    )
  })

  test('a party reveals for one list of commitments, and is held to its own', async () => {
    const late = context.createParty(4)
    const commitments = transcript.commitments.with(4, late.commit())
    const { message } = await late.reveal(commitments)
    await expect(parties[0].reveal(commitments)).rejects.toThrow(
      failure('PROTOCOL_VIOLATION', /have changed/),
    )
    await expect(parties[4].reveal(commitments)).rejects.toThrow(
      failure('PROTOCOL_VIOLATION', /not the one/),
    )
    const reveals = transcript.reveals.with(4, message)
    await expect(parties[0].confirm(reveals)).rejects.toThrow(
      failure('PROTOCOL_VIOLATION', /Party 4 revealed other/),
    )
    expect(() => context.jointKeys({ ...transcript, commitments, reveals })).toThrow(
      failure('PROTOCOL_VIOLATION', /Party 0 saw other/),
    )
    await expect(context.createParty(0).reveal(commitments.slice(1))).rejects.toThrow(
      failure('INVALID_ARGUMENT', /from party 0/),
    )
    await expect(context.createParty(0).confirm(reveals)).rejects.toThrow(
      failure('INVALID_ARGUMENT', /reveal before/),
    )
  })

  test("a joint key's objects are not mistaken for one holder's", async () => {
    const alone = await bfv.createContext({
      degree: context.degree,
      plainModulus: context.plainModulus,
    })
    expect(() => alone.load(keys.publicKey.encrypt([1]).toBytes())).toThrow(
      failure('PARAMETER_MISMATCH', /parties: 5 against 1/),
    )
  })
})

const threeOfFive = await threshold.createContext({
  parties: 5,
  threshold: 3,
  depth: 0,
  plainBits: 16,
})
const threeOfFiveKeys = await makeKeys(threeOfFive, 5)

describe('any three of five', () => {
  const context = threeOfFive
  const { parties, keys, dealingsFor } = threeOfFiveKeys
  const x = keys.publicKey.encrypt([7, -8])
  const sharesOf = (members: number[], round: number) =>
    members.map((index) => parties[index].decryptionShare(x, { parties: members, round }))

  test('every set of three or more decrypts, and no smaller one', () => {
    for (let set = 1; set < 32; set++) {
      const members = [0, 1, 2, 3, 4].filter((index) => (set >> index) & 1)
      if (members.length >= 3)
        expect(keys.combine(x, sharesOf(members, set)).slice(0, 3)).toEqual([7, -8, 0])
      else expect(() => sharesOf(members, set)).toThrow(failure('INVALID_ARGUMENT', /takes 3/))
    }
  })

  test('a share is issued once for a round, also after a reload or from an older copy', () => {
    const older = parties[0].toBytes()
    const [first, second] = sharesOf([0, 1, 2], 100)
    const reloaded = context.loadParty(parties[0].toBytes())
    for (const party of [reloaded, context.loadParty(older)])
      expect(
        Buffer.from(party.decryptionShare(x, { parties: [2, 1, 0], round: 100 })).equals(first),
      ).toBe(true)
    expect(() => reloaded.decryptionShare(x, { parties: [0, 1, 3], round: 100 })).toThrow(
      failure('PROTOCOL_VIOLATION', /next round/),
    )

    // Party 2 has dropped out.
    const retry = sharesOf([0, 1, 3], 101)
    expect(() => keys.combine(x, [first, second, retry[2]])).toThrow(
      failure('PROTOCOL_VIOLATION', /party 3/),
    )
    expect(keys.combine(x, retry)[0]).toBe(7)
  })

  test("a dealing opens only for its recipient, and each dealer's counts once", async () => {
    const other = await threshold.createContext({ parties: 2, depth: 0, plainBits: 16 })
    expect(() => other.loadParty(parties[0].toBytes())).toThrow(
      failure('PARAMETER_MISMATCH', /other options/),
    )
    const fresh = [0, 1, 2, 3, 4].map((index) => context.createParty(index))
    const commitments = fresh.map((party) => party.commit())
    const revealed = await Promise.all(fresh.map((party) => party.reveal(commitments)))
    const confirm = (dealings: Uint8Array[]) =>
      fresh[0].confirm(
        revealed.map(({ message }) => message),
        dealings,
      )
    const own = revealed.map(({ dealings }) => dealings[0])
    await expect(confirm(own.with(1, revealed[1].dealings[1]))).rejects.toThrow(
      failure('DECRYPTION_FAILED', /another key/),
    )
    await expect(confirm(own.with(1, own[2]))).rejects.toThrow(
      failure('PROTOCOL_VIOLATION', /repeated/),
    )
    await expect(confirm(dealingsFor(0).slice(1))).rejects.toThrow(
      failure('INVALID_ARGUMENT', /each of the 5/),
    )
    await confirm(own)
    expect(() => fresh[0].decryptionShare(x)).toThrow(failure('KEY_MISMATCH', /joint key/))
  })

  test('a wiped party does nothing more', () => {
    const party = context.loadParty(parties[1].toBytes())
    party.wipe()
    for (const use of [() => party.commit(), () => party.toBytes(), () => party.decryptionShare(x)])
      expect(use).toThrow(failure('KEY_RETIRED', /wiped/))
  })
})

test.each([
  [{ parties: 1 }, /parties must/],
  [{ parties: 3, threshold: 4 }, /threshold must/],
  [{ parties: 3, threshold: 1 }, /threshold must/],
  [{ parties: 3, insecure: true }, /no option "insecure"/],
])('%o is refused', async (options, message) => {
  await expect(threshold.createContext({ depth: 0, plainBits: 16, ...options })).rejects.toThrow(
    failure('INVALID_ARGUMENT', message),
  )
})

// These tests hold every party's secret, to see what the messages give away.
import { describe, expect, test } from 'vitest'
import { NOISE_LIMIT } from '../../../ts/analysis/bfv-noise.js'
import { jointFloodBits, jointNoiseLimit } from '../../../ts/analysis/flooding.js'
import { productOf } from '../../../ts/analysis/primes.js'
import { ByteReader } from '../../../ts/runtime/bytes.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { Ciphertext } from '../../../ts/schemes/bfv/ciphertext.js'
import { Context as Bfv } from '../../../ts/schemes/bfv/context.js'
import { chooseParameters } from '../../../ts/schemes/bfv/options.js'
import { Secret } from '../../../ts/schemes/rlwe/secret.js'
import { galoisElement } from '../../../ts/schemes/rlwe/switching-keys.js'
import { bfvTarget } from '../../../ts/schemes/threshold/bfv-shares.js'
import { Committee } from '../../../ts/schemes/threshold/committee.js'
import { createContext } from '../../../ts/schemes/threshold/index.js'
import { digitsShape, PUBLIC_KEY, shapeOf } from '../../../ts/schemes/threshold/key-messages.js'
import { KeyShare } from '../../../ts/schemes/threshold/key-share.js'
import { readState } from '../../../ts/schemes/threshold/party-state.js'
import { unpackSum, wordsOf } from '../../../ts/schemes/threshold/polynomials.js'
import { Random } from '../../support/random.js'
import { makeKeys } from './support.js'

async function setUp(count: number, threshold: number, depth: number) {
  const context = await createContext({
    parties: count,
    threshold,
    depth,
    plainBits: 16,
    rotations: [1],
  })
  const { setting } = new Bfv(await loadCore(), chooseParameters({ depth, plainBits: 16 }, count))
  const { ring } = setting.scheme
  const elements = [1, galoisElement(ring.degree, 1)]
  const committee = new Committee(ring, threshold, elements, context.plainModulus, 'slots')
  const made = await makeKeys(context as never, count)
  const secrets = made.parties.map((party) => {
    const share = new KeyShare(committee, readState(committee, party.toBytes()).seed)
    return Secret.generate(ring, (attempt) => share.derive('secret', attempt))
  })
  const { primes } = ring.parameters
  const modulus = primes.reduce((product, prime) => product * BigInt(prime), 1n)
  const centred = (x: bigint, m: bigint) => ((((x + m / 2n) % m) + m) % m) - m / 2n

  const read = (body: ByteReader, shape: { level: number; count: number }) =>
    ring.core.call((frame) =>
      frame.words(unpackSum(frame, ring, shape, [body]), wordsOf(ring, shape)).slice(),
    )
  const coefficients = (words: Int32Array, level: number) =>
    ring.core.call((frame) => {
      const copy = frame.copyIn(words)
      frame.wasm.polynomial_coefficients(copy, frame.use(ring), level)
      return frame.words(copy, level * ring.degree).slice()
    })
  const basis = primes.map((prime) => {
    const others = modulus / BigInt(prime)
    let inverse = 1n
    for (const bit of (prime - 2).toString(2))
      inverse = (inverse * inverse * (bit === '1' ? others : 1n)) % BigInt(prime)
    return others * inverse
  })
  /** The sum of transformed polynomials with these signs, as integers. */
  const integers = (...terms: [sign: number, words: Int32Array][]) => {
    const rows = terms.map(([, words]) => coefficients(words, primes.length))
    return Array.from({ length: ring.degree }, (_, at) => {
      const residue = (i: number) =>
        BigInt(rows.reduce((sum, row, k) => sum + terms[k][0] * row[i * ring.degree + at], 0))
      return centred(
        basis.reduce((sum, factor, i) => sum + factor * residue(i), 0n),
        modulus,
      )
    })
  }
  /** c1 times a party's secret, by big integers. The core keeps secrets times 2^32. */
  const timesSecret = (words: Int32Array, index: number, instead?: Int32Array) => {
    const length = primes.length * ring.degree
    const secret = ring.core.call((frame) => {
      const out = frame.allocate(4 * length)
      frame.wasm.threshold_deal(
        out,
        frame.use(ring),
        secrets[index].handle(frame),
        1,
        1,
        frame.allocate(32),
      )
      return frame.words(out, length).slice()
    })
    return (instead ?? secret).map((s, at) => {
      const prime = BigInt(primes[Math.floor(at / ring.degree)])
      let product = BigInt(s) * BigInt(words[length + at])
      // Each such prime is 1 modulo 2^8.
      for (let step = 0; step < 4; step++) product = (product + (-product & 255n) * prime) >> 8n
      return Number(product % prime)
    })
  }
  const readShare = (share: Uint8Array) => {
    const { body } = committee.read('decryption share', share)
    body.u16()
    body.i32Array()
    body.view(32)
    return read(body, { level: primes.length, count: 1 })
  }
  return {
    ...made,
    readShare,
    context,
    setting,
    ring,
    committee,
    modulus,
    centred,
    read,
    coefficients,
    integers,
    timesSecret,
  }
}

const log2Of = (values: bigint[]) => Math.log2(Math.max(...values.map((x) => Math.abs(Number(x)))))

const [all, twoOfThree] = [await setUp(3, 3, 2), await setUp(3, 2, 1)]

describe('three parties, all needed', () => {
  const {
    ring,
    committee,
    setting,
    context,
    parties,
    transcript,
    read,
    coefficients,
    integers,
    timesSecret,
  } = all
  const keys = all.keys as ReturnType<typeof context.jointKeys>

  test("no sum or difference of two of a party's polynomials cancels their masks", () => {
    const { body } = committee.read('key reveal', transcript.reveals[0])
    const confirmation = committee.read('key confirmation', transcript.confirmations[0]).body
    confirmation.view(16)
    const lists = [
      ...[PUBLIC_KEY, ...committee.elements].map(
        (element) => [body, shapeOf(ring, element)] as const,
      ),
      [confirmation, digitsShape(ring)] as const,
    ].flatMap(([reader, { level, count }]) =>
      Array.from({ length: count }, () => coefficients(read(reader, { level, count: 1 }), level)),
    )
    expect(lists).toHaveLength(1 + 4 * digitsShape(ring).count)

    // A digit's gadget is 0 modulo most primes. If the masks cancel, only errors are left there, and
    // the other rows then give the secret.
    const { primes } = ring.parameters
    const cancels = (x: Int32Array, y: Int32Array, sign: number) =>
      primes.some((prime, row) =>
        x.subarray(row * ring.degree, row * ring.degree + 64).every((value, at) => {
          const sum = Math.abs(value + sign * y[row * ring.degree + at])
          return Math.min(sum, prime - sum) < 2 ** 16
        }),
      )
    const leaks = lists.flatMap((x, i) =>
      lists.slice(0, i).flatMap((y) => [1, -1].filter((sign) => cancels(x, y, sign))),
    )
    expect(leaks).toEqual([])

    // The thesis's two rounds are one key's mask and secret used twice, and that the search does find.
    const secret = Secret.generate(ring)
    const [first, second] = [1, 2].map((noise) => {
      const key = secret.generateSwitchingKey(1, {
        mask: new Uint8Array(32),
        noise: new Uint8Array(32).fill(noise),
      })
      const { level } = digitsShape(ring)
      return coefficients(read(new ByteReader(key.subarray(32), 'key'), { level, count: 1 }), level)
    })
    expect(cancels(first, second, -1)).toBe(true)
  })

  const noiseOf = (x: Ciphertext) => {
    const { words } = Ciphertext.open(x, setting).pair
    const phase = integers(
      [1, words],
      ...[0, 1, 2].map((index) => [1, timesSecret(words, index)] as [number, Int32Array]),
    )
    const t = BigInt(context.plainModulus)
    return (
      log2Of(phase.map((value) => all.centred(value * t, all.modulus))) -
      Math.log2(Number(all.modulus))
    )
  }

  test('the noise stays below its prediction through rotations and products', () => {
    const evaluator = context.evaluator(keys.evaluationKeys)
    let x = keys.publicKey.encrypt(new Random(1).ints(context.degree, -30_000, 30_000))
    for (const step of [
      () => x,
      () => evaluator.rotate(x, 1),
      () => evaluator.multiply(x, x),
      () => evaluator.multiply(x, x),
    ]) {
      x = step()
      const waste = Math.log2(jointNoiseLimit(context.degree, 3)) - x.noiseBudget - noiseOf(x)
      expect(waste).toBeGreaterThan(0.5)
      expect(waste).toBeLessThan(16)
    }
    expect(jointNoiseLimit(context.degree, 3)).toBeLessThan(NOISE_LIMIT * 2 ** -40)
  })

  test('a share is flooded with uniform noise, 2^40 n times what it hides, on a new ciphertext each round', () => {
    const evaluator = context.evaluator(keys.evaluationKeys)
    const fresh = keys.publicKey.encrypt([5])
    const x = evaluator.multiply(fresh, fresh)
    const { pair, keyId } = Ciphertext.open(x, setting)
    const unit = context.plainModulus / productOf(ring.parameters.primes)
    const bits = jointFloodBits(unit, 3)
    expect(bits).toBeGreaterThan(40 + Math.log2(context.degree) + noiseOf(x) - Math.log2(unit))

    const target = bfvTarget(keyId, [{ scheme: setting.scheme, pair }])
    const floods = [0, 1].map((round) => {
      const share = parties[0].decryptionShare(x as never, { round })
      const words = all.readShare(share)
      const [rerandomized] = parties[0].key.round(target, { round }).pairs
      expect(log2Of(integers([1, words], [-1, timesSecret(pair.words, 0)]))).toBeGreaterThan(
        Math.log2(Number(all.modulus)) - 2,
      )
      return integers([1, words], [-1, timesSecret(rerandomized.words, 0)])
    })
    for (const flood of floods) {
      expect(log2Of(flood)).toBeCloseTo(bits, 1)
      for (const shift of [0, bits >> 1, bits - 2]) {
        const share = flood.filter((value) => (value >> BigInt(shift)) & 1n).length / flood.length
        expect(Math.abs(share - 0.5)).toBeLessThan(0.04)
      }
    }
    expect(floods[0].filter((value, at) => value === floods[1][at])).toEqual([])
  })
})

describe('two of three', () => {
  const { committee, context, parties, keys, setting, readShare, integers, modulus, timesSecret } =
    twoOfThree
  const x = (keys as ReturnType<typeof context.jointKeys>).publicKey.encrypt([1])
  const { pair, keyId } = Ciphertext.open(x, setting)
  const held = parties.map(
    (party) => new Int32Array(readState(committee, party.toBytes()).joined.holding.share.buffer),
  )
  const isUniform = (values: bigint[]) => log2Of(values) > Math.log2(Number(modulus)) - 1.01

  test("one party's Shamir share is uniform, and two give the small joint secret", () => {
    expect(held.map((share) => isUniform(integers([1, share])))).toEqual([true, true, true])
    // f(0) = 2 f(1) - f(2), and shares carry the factor 2^32.
    expect(log2Of(integers([2, held[0]], [-1, held[1]]))).toBeCloseTo(32 + Math.log2(3))
  })

  test('a share alone is padded, even for someone who knows the key behind it', () => {
    const options = { parties: [0, 1], round: 0 }
    const [{ words }] = parties[0].key.round(
      bfvTarget(keyId, [{ scheme: setting.scheme, pair }]),
      options,
    ).pairs
    const [first, second] = [0, 1].map((index) =>
      readShare(parties[index].decryptionShare(x as never, options)),
    )
    const products = [0, 1, 2].map(
      (index) => [-1, timesSecret(words, index)] as [number, Int32Array],
    )
    expect(isUniform(integers([1, first], [1, second], ...products))).toBe(false)
    expect(isUniform(integers([1, first], [-2, timesSecret(words, 0, held[0])]))).toBe(true)
  })
})

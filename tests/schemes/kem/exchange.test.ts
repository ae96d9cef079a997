import * as kem from 'cipherloom/kem'
import { describe, expect, test } from 'vitest'
import { latticeFields } from '../../../ts/analysis/lwe/core-fields.js'
import { PARAMETER_SETS } from '../../../ts/analysis/lwe/parameter-sets.js'
import { inBothBuilds, simd } from '../../cpp/support/core.js'
import { KeyStream, seedOf } from '../../cpp/support/key-stream.js'
import { expectUniform } from '../../cpp/support/statistics.js'
import { failure } from '../../support/errors.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { Bits, bitsOf, drawNoise, errorOf, maskRow, rootMeanSquare } from '../lwe/reference.js'
import { shake } from './support.js'

const bodyLength = (bytes: Uint8Array) => bytes.length - bodyOffset(bytes) - 4

describe.each([
  ['Frodo-Rec', 32 + 8 * 1410, 8 * 1410 + 8],
  ['Frodo-I', 32 + 1410, 64 * 1410 + 8],
  ['Frodo-II', 32 + 784, 256 * 784 + 32],
  ['NewHope', 1824, 2048],
] as const)('%s', async (name, offerBytes, answerBytes) => {
  const exchange = await kem.loadExchange(name, { insecure: name === 'Frodo-II' })

  test('both parties get the same fresh secret', () => {
    const secrets = Array.from({ length: 10 }, () => {
      const offer = exchange.offer()
      const answer = exchange.answer(offer.message)
      expect([bodyLength(offer.message), bodyLength(answer.message)]).toEqual([
        offerBytes,
        answerBytes + 16,
      ])
      expect(offer.finish(answer.message)).toEqual(answer.sharedSecret)
      expect(answer.sharedSecret).toHaveLength(32)
      return String(answer.sharedSecret)
    })
    expect(new Set(secrets).size).toBe(10)
  })

  test('an offer takes one answer, even if that one is bad', () => {
    for (const first of [(good: Uint8Array) => good, () => new Uint8Array(3)]) {
      const offer = exchange.offer()
      const { message } = exchange.answer(offer.message)
      if (first(message) === message) offer.finish(message)
      else expect(() => offer.finish(first(message))).toThrow(failure('DAMAGED_DATA', /short/))
      expect(() => offer.finish(message)).toThrow(failure('KEY_RETIRED', /new offer/))
    }
  })

  test('a wiped offer takes no answer', () => {
    const offer = exchange.offer()
    offer.wipe()
    expect(() => offer.finish(exchange.answer(offer.message).message)).toThrow(
      failure('KEY_RETIRED', /wiped/),
    )
  })

  test('a change too small to upset reconciliation is still noticed', () => {
    const nudged = (bytes: Uint8Array, at: number) =>
      resealed(bytes, (copy) => {
        copy[bodyOffset(bytes) + at] ^= 1
      })
    const [first, second] = [exchange.offer(), exchange.offer()]
    const differ = failure('DECRYPTION_FAILED', /keys differ/)
    expect(() => first.finish(nudged(exchange.answer(first.message).message, 0))).toThrow(differ)
    expect(() => second.finish(exchange.answer(nudged(second.message, 32)).message)).toThrow(differ)
  })
})

test('wrong names, sets and messages are refused', async () => {
  await expect(kem.loadExchange('Frodo-II')).rejects.toThrow(
    failure('INSECURE_PARAMETERS', /2\^40/),
  )
  await expect(kem.loadExchange('Frodo' as never)).rejects.toThrow(
    failure('INVALID_ARGUMENT', /Frodo-Rec/),
  )
  const [frodo, newHope] = [await kem.loadExchange('Frodo-I'), await kem.loadExchange('NewHope')]
  const offer = frodo.offer()
  expect(() => newHope.answer(offer.message)).toThrow(
    failure('PARAMETER_MISMATCH', /same exchange/),
  )
  expect(() => offer.finish(offer.message)).toThrow(failure('INVALID_ARGUMENT', /answer.*offer/))
})

test.each([
  ['Frodo-Rec', [19304, 14701, 6490, 1659, 245, 20, 1], 1.8325],
  ['Frodo-II', [1570, 990, 248, 24, 1], 1.0811],
] as const)(
  "%s follows the protocol's formulas, with noise in both messages",
  (name, weights, variance) => {
    const { n, q, columns, entries, bitsPerEntry } = PARAMETER_SETS[name]
    const [bits, rows] = [bitsOf(q), entries / columns]
    const vectorBytes = Math.ceil((n * bits) / 8)
    const set = [latticeFields(PARAMETER_SETS[name]), columns, bitsPerEntry]
    const [seedOfA, alice, bob] = ['A', 'Alice', 'Bob'].map(seedOf)
    const { offer, answer, key } = inBothBuilds((core) => {
      const offer = Uint8Array.of(...seedOfA, ...new Uint8Array(columns * vectorBytes))
      const [answer, key] = [new Uint8Array(rows * vectorBytes + entries / 8), new Uint8Array(32)]
      core.call('frodo_exchange_offer', offer, alice, ...set)
      core.call('frodo_exchange_answer', answer, key, offer, bob, ...set)
      return { offer, answer, key }
    })
    const vector = (bytes: Uint8Array, index: number) =>
      new Bits(bytes.subarray(index * vectorBytes)).many(n, bits)
    const a = Array.from({ length: n }, (_, row) => maskRow(seedOfA, row, { n, q }))
    const secret = drawNoise(new KeyStream(alice), n * columns, [...weights])
    const peerSecret = drawNoise(new KeyStream(bob), n, [...weights])
    const offered = vector(offer.subarray(32), 0).map((b, i) =>
      errorOf(a[i], -b, secret.slice(0, n), q),
    )
    const answered = vector(answer, 0).map((b, j) =>
      errorOf(
        a.map((row) => row[j]),
        -b,
        peerSecret,
        q,
      ),
    )
    for (const errors of [offered, answered])
      expect(Math.abs(rootMeanSquare(errors) ** 2 / variance - 1)).toBeLessThan(0.2)

    const [hints, keyBits] = [new Bits(answer.subarray(rows * vectorBytes)), new Bits(key)]
    const cell = q / 2 ** bitsPerEntry
    for (let entry = 0; entry < entries; entry++) {
      const column = entry % columns
      const w =
        q +
        errorOf(
          vector(answer, Math.floor(entry / columns)),
          0,
          secret.slice(column * n, (column + 1) * n),
          q,
        )
      expect(keyBits.read(bitsPerEntry)).toBe(
        Math.round(w / cell + (hints.read(1) ? 0.25 : -0.25)) % 2 ** bitsPerEntry,
      )
    }
  },
)

test("NewHope's offer is a s + e at every root, for binomial noise on [-16, 16]", () => {
  const [n, q, publicSeed, seed] = [1024, 12289, seedOf('a'), seedOf('Alice')]
  const offer = inBothBuilds((core) =>
    core.fill(
      'newhope_exchange_offer',
      Uint8Array.of(...publicSeed, ...new Uint8Array(1792)),
      seed,
    ),
  )
  const weight = (byte: number) => byte.toString(2).replaceAll('0', '').length
  const draw = (nonce: number) =>
    Array.from({ length: 16 }, (_, block) => [
      ...shake(256, 128, seed, Uint8Array.of(nonce, block)),
    ])
      .flat()
      .flatMap((byte, i, all) => (i % 2 ? [] : [weight(byte) - weight(all[i + 1])]))
  const reversed = (i: number) =>
    Number.parseInt([...i.toString(2).padStart(10, '0')].reverse().join(''), 2)
  const [s, e] = [0, 2].map((nonce) => {
    const [x, y] = [draw(nonce), draw(nonce + 1)]
    return x.map((_, i) => x[reversed(i)] + y[reversed(i)])
  })
  expect(Math.abs(rootMeanSquare([...s, ...e]) ** 2 - 8)).toBeLessThan(1)
  const a = Array.from({ length: 16 }, (_, block) =>
    [...new Uint16Array(shake(128, 336, publicSeed, Uint8Array.of(block)).buffer)]
      .filter((x) => x < 5 * q)
      .slice(0, 64),
  ).flat()
  const b = new Bits(offer.subarray(32)).many(n, 14)
  for (let i = 0, root = 7; i < n; i++, root = (root * 49) % q) {
    const at = (p: number[]) => p.reduceRight((sum, x) => (sum * root + x + q) % q, 0)
    expect(b[i]).toBe((a[i] * at(s) + at(e)) % q)
  }
})

test("NewHope's reconciled key bytes are uniform", () => {
  const offer = simd.fill('newhope_exchange_offer', new Uint8Array(1824), seedOf('Alice'))
  const bytes = Array.from({ length: 200 }, (_, round) => {
    const key = new Uint8Array(32)
    simd.call('newhope_exchange_answer', new Uint8Array(2048), key, offer, seedOf(`Bob ${round}`))
    return [...key]
  })
  expectUniform(bytes.flat(), 256)
})

import { deepStrictEqual } from 'node:assert'
import fc from 'fast-check'
import { test } from 'vitest'
import { forAll, seeds } from '../support/arbitraries.js'
import { inBothBuilds, unsignedRow } from '../support/core.js'
import { KeyStream, seedOf } from '../support/key-stream.js'

function expectChaCha(seed: Uint8Array, stream: bigint, words: number): void {
  deepStrictEqual(
    inBothBuilds((core) => core.fill('test_key_stream', unsignedRow(words), words, seed, stream)),
    new KeyStream(seed, stream).words(words),
  )
}

test('the key stream is ChaCha20 for any seed and stream number', () => {
  const streams = fc.bigInt({ min: 0n, max: 2n ** 64n - 1n })
  forAll(fc.tuple(seeds, streams), 100, ([seed, stream]) => expectChaCha(seed, stream, 192))
})

test('it is so for the extreme seeds and stream numbers', () => {
  for (const byte of [0, 0xff]) {
    for (const stream of [0n, 2n ** 32n - 1n, 2n ** 32n, 2n ** 64n - 1n]) {
      expectChaCha(new Uint8Array(32).fill(byte), stream, 128)
    }
  }
})

test('the block counter carries past 16 bits', () => {
  expectChaCha(seedOf('long stream'), 1n, 16 * (2 ** 16 + 4))
})

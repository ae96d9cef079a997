import * as kem from 'cipherloom/kem'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { FRODO_NAMES, flipped, NAMES, shake } from './support.js'

test.each(NAMES)('%s agrees on a fresh secret each time', async (name) => {
  const { keygen, encapsulate, decapsulate } = await kem.load(name)
  const { publicKey, secretKey } = keygen()
  const { cipherText, sharedSecret } = encapsulate(publicKey)
  const other = keygen()
  expect(decapsulate(cipherText, secretKey)).toEqual(sharedSecret)
  expect(decapsulate(cipherText, other.secretKey)).not.toEqual(sharedSecret)
  expect(encapsulate(publicKey).sharedSecret).not.toEqual(sharedSecret)
})

test.each(FRODO_NAMES)(
  '%s answers a damaged ciphertext with the rejection secret',
  async (name) => {
    const frodo = await kem.load(name)
    const { publicKey, secretKey } = frodo.keygen()
    const { cipherText } = frodo.encapsulate(publicKey)
    const length = frodo.lengths.sharedSecret
    // Low bits of B' and C, which leave the message as it was, and the last byte.
    for (const index of [1, cipherText.length - 2 * length - 1, cipherText.length - 1]) {
      const damaged = flipped(cipherText, index, 1)
      const expected = shake(
        length === 16 ? 128 : 256,
        length,
        damaged,
        secretKey.subarray(0, length),
      )
      expect(frodo.decapsulate(damaged, secretKey)).toEqual(expected)
    }
  },
)

test.each(['NewHope-512-CCA', 'NewHope-1024-CCA'] as const)(
  '%s answers a damaged ciphertext with the rejection secret',
  async (name) => {
    const newHope = await kem.load(name)
    const { publicKey, secretKey } = newHope.keygen()
    const { cipherText } = newHope.encapsulate(publicKey)
    // One bit of u, of v and of the confirmation hash.
    for (const index of [0, cipherText.length - 35, cipherText.length - 1]) {
      const damaged = flipped(cipherText, index)
      const expected = shake(256, 32, secretKey.subarray(-32), shake(256, 32, damaged))
      expect(newHope.decapsulate(damaged, secretKey)).toEqual(expected)
    }
  },
)

test('a seed determines the keys, and is left as it was', async () => {
  const frodo = await kem.load('FrodoKEM-640-SHAKE')
  const seed = shake(256, frodo.lengths.seed, 'seed')
  expect(frodo.keygen(seed)).toEqual(frodo.keygen(Buffer.from([0, ...seed]).subarray(1)))
  expect(seed).toEqual(shake(256, frodo.lengths.seed, 'seed'))
})

test('wrong names, types and lengths are errors', async () => {
  await expect(kem.load('Frodo' as never)).rejects.toThrow(
    failure('INVALID_ARGUMENT', /one of "FrodoKEM-640-SHAKE"/),
  )
  const frodo = await kem.load('FrodoKEM-640-SHAKE')
  const { publicKey, secretKey } = frodo.keygen()
  const { cipherText } = frodo.encapsulate(publicKey)
  const cases: [() => unknown, RegExp][] = [
    [
      () => frodo.keygen(new Uint8Array(32)),
      /seed of FrodoKEM-640-SHAKE must be 64 bytes long, not 32/,
    ],
    [() => frodo.encapsulate(secretKey), /public key .* 9616 bytes long, not 19888/],
    [() => frodo.encapsulate('key' as never), /public key .* Uint8Array, not a string/],
    [() => frodo.encapsulate(publicKey, new Uint8Array()), /randomness .* 48 bytes long, not 0/],
    [() => frodo.decapsulate(cipherText.subarray(1), secretKey), /ciphertext .* 9752 bytes long/],
    [() => frodo.decapsulate(cipherText, publicKey), /secret key .* 19888 bytes long/],
  ]
  for (const [call, message] of cases) expect(call).toThrow(failure('INVALID_ARGUMENT', message))
})

import { createCipheriv, createHash } from 'node:crypto'
import { expect, test } from 'vitest'
import { inBothBuilds } from '../support/core.js'

function shake(strength: number, input: Uint8Array | string, outputLength: number): Uint8Array {
  return new Uint8Array(createHash(`shake${strength}`, { outputLength }).update(input).digest())
}

test.each([128, 256])('SHAKE%i matches OpenSSL at every length up to three blocks', (strength) => {
  for (let length = 0; length <= 3 * 168 + 1; length++) {
    const input = shake(256, `input ${length}`, length)
    const outputLength = 510 - length
    const output = inBothBuilds((core) =>
      core.fill('test_shake', new Uint8Array(outputLength), outputLength, strength, input, length),
    )
    expect(output).toEqual(shake(strength, input, outputLength))
  }
})

test.each([
  [0, 8],
  [18, 168],
  [18, 1280],
  [167, 176],
])('paired SHAKE128 of %i bytes to %i matches OpenSSL', (inputLength, length) => {
  const [first, second] = ['first', 'second'].map((label) => shake(256, label, inputLength))
  const output = inBothBuilds((core) =>
    core.fill('test_shake128_pair', new Uint8Array(2 * length), length, first, second, inputLength),
  )
  expect(output).toEqual(Uint8Array.of(...shake(128, first, length), ...shake(128, second, length)))
})

test('AES-128 matches OpenSSL', () => {
  for (let i = 0; i < 200; i++) {
    const [key, block] = ['key', 'block'].map((label) => shake(256, `${label} ${i}`, 16))
    const output = inBothBuilds((core) => core.fill('test_aes', new Uint8Array(16), key, block))
    expect(output).toEqual(new Uint8Array(createCipheriv('aes-128-ecb', key, null).update(block)))
  }
})

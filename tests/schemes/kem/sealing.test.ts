import { createDecipheriv, hkdfSync } from 'node:crypto'
import { ml_kem512, ml_kem768, ml_kem1024 } from '@noble/post-quantum/ml-kem.js'
import * as kem from 'cipherloom/kem'
import { expect, test } from 'vitest'
import { loadCore } from '../../../ts/runtime/load-core.js'
import * as wire from '../../../ts/runtime/wire.js'
import { failure } from '../../support/errors.js'
import { flipped, shake } from './support.js'

const frodo = await kem.load('FrodoKEM-640-SHAKE')
const message = shake(256, 1000, 'message')

test.each([
  ['FrodoKEM-640-SHAKE', frodo],
  ['NewHope-1024-CCA', await kem.load('NewHope-1024-CCA')],
  ['ML-KEM-512', ml_kem512],
  ['ML-KEM-768', ml_kem768],
  ['ML-KEM-1024', ml_kem1024],
] as const)('%s seals in the documented format, for one key', async (name, mechanism) => {
  const { publicKey, secretKey } = mechanism.keygen()
  for (const plain of [message, new Uint8Array()]) {
    const sealed = await kem.seal(mechanism, publicKey, plain)
    expect(await kem.open(mechanism, secretKey, sealed)).toEqual(plain)
    await expect(kem.open(mechanism, mechanism.keygen().secretKey, sealed)).rejects.toThrow(
      failure('DECRYPTION_FAILED', /another key/),
    )

    const cipherText = sealed.subarray(12 + name.length, -24 - plain.length)
    const secret = mechanism.decapsulate(cipherText, secretKey)
    const key = hkdfSync('sha256', secret, cipherText, `Cipherloom sealed message 1 ${name}`, 32)
    const aes = createDecipheriv('aes-256-gcm', Buffer.from(key), Buffer.alloc(12))
    aes.setAuthTag(sealed.subarray(-20, -4))
    expect(
      Uint8Array.of(...aes.update(sealed.subarray(-20 - plain.length, -20)), ...aes.final()),
    ).toEqual(plain)
  }
})

test('a changed message is refused, even with a right checksum', async () => {
  const { publicKey, secretKey } = frodo.keygen()
  const sealed = await kem.seal(frodo, publicKey, message)
  await expect(kem.open(frodo, secretKey, flipped(sealed, 100))).rejects.toThrow(
    failure('DAMAGED_DATA', /checksum/),
  )
  const core = await loadCore()
  const { identity, body } = wire.unseal(core, sealed)
  const [cipherText, encrypted] = [body.view(frodo.lengths.cipherText), body.block()]
  for (const [first, second, code] of [
    [flipped(cipherText, 0), encrypted, 'DECRYPTION_FAILED'],
    [cipherText, flipped(encrypted, 0), 'DECRYPTION_FAILED'],
    [cipherText, encrypted.subarray(0, 15), 'DAMAGED_DATA'],
  ] as const) {
    const changed = wire.seal(core, 'sealed message', identity, (out) =>
      out.bytes(first).block(second),
    )
    await expect(kem.open(frodo, secretKey, changed)).rejects.toThrow(failure(code, /message/))
  }
  await expect(kem.open(await kem.load('FrodoKEM-640-AES'), secretKey, sealed)).rejects.toThrow(
    failure('PARAMETER_MISMATCH', /FrodoKEM-640-AES/),
  )
})

test('arguments may be wiped as soon as a call returns its promise', async () => {
  const { publicKey, secretKey } = frodo.keygen()
  const buffer = Buffer.from(message)
  const sealing = kem.seal(frodo, publicKey, buffer)
  buffer.fill(0)
  const sealed = await sealing
  const opening = kem.open(frodo, secretKey, sealed)
  secretKey.fill(0)
  sealed.fill(0)
  expect(await opening).toEqual(message)
})

test.each(['eFrodoKEM-640-SHAKE', 'NewHope-1024-CPA'] as const)('%s is refused', async (name) => {
  const ephemeral = await kem.load(name)
  const { publicKey, secretKey } = ephemeral.keygen()
  const refusal = failure('INVALID_ARGUMENT', /one exchange per key/)
  await expect(kem.seal(ephemeral, publicKey, message)).rejects.toThrow(refusal)
  await expect(kem.open(ephemeral, secretKey, message)).rejects.toThrow(refusal)
})

test('bad arguments are named', async () => {
  const { publicKey } = frodo.keygen()
  const cases: [Parameters<typeof kem.seal>, RegExp][] = [
    [[kem.load('FrodoKEM-640-AES') as never, publicKey, message], /await kem.load/],
    [[{ ...ml_kem768, lengths: {} }, publicKey, message], /or ML-KEM/],
    [[frodo, publicKey, 'text' as never], /message must be given as a Uint8Array/],
    [[ml_kem768, publicKey, message], /ML-KEM-768 must be 1184 bytes/],
    [[ml_kem768, new Uint8Array(1184).fill(255), message], /ML-KEM-768 is malformed/],
  ]
  for (const [values, problem] of cases) {
    await expect(kem.seal(...values)).rejects.toThrow(failure('INVALID_ARGUMENT', problem))
  }
  await expect(kem.seal(frodo, publicKey, new Uint8Array(2 ** 30 + 1))).rejects.toThrow(
    failure('LIMIT_EXCEEDED', /1 GiB/),
  )
})

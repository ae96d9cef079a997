import * as liboqs from '@oqs/liboqs-js'
import * as kem from 'cipherloom/kem'
import { expect, test } from 'vitest'
import { FRODO_NAMES, flipped } from './support.js'

const oqs = { ...liboqs }

test.each(FRODO_NAMES)('%s interoperates with liboqs', async (name) => {
  const ours = await kem.load(name)
  const factory = `create${name.replace(/^e/, 'E').replaceAll('-', '')}` as 'createFrodoKEM640AES'
  const theirs = await oqs[factory]()
  for (const { publicKey, secretKey } of [ours.keygen(), theirs.generateKeyPair()]) {
    const sent = ours.encapsulate(publicKey)
    expect(theirs.decapsulate(sent.cipherText, secretKey)).toEqual(sent.sharedSecret)
    const { ciphertext, sharedSecret } = theirs.encapsulate(publicKey)
    expect(ours.decapsulate(ciphertext, secretKey)).toEqual(sharedSecret)
    const damaged = flipped(ciphertext, 100)
    expect(ours.decapsulate(damaged, secretKey)).toEqual(theirs.decapsulate(damaged, secretKey))
  }
  theirs.destroy()
})

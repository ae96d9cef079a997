import { createCipheriv, createHash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as kem from 'cipherloom/kem'
import { describe, expect, test } from 'vitest'
import { FRODO_NAMES, NEWHOPE_NAMES } from './support.js'

const data = process.env.CIPHERLOOM_TEST_DATA

/** The generator of NIST's vectors: CTR_DRBG on AES-256, with no derivation function. */
class Drbg {
  #state = Buffer.alloc(48)

  constructor(seed: Uint8Array) {
    this.#state = Buffer.from(this.#stream(48).map((byte, i) => byte ^ seed[i]))
  }

  read(length: number): Buffer {
    const stream = this.#stream(16 * Math.ceil(length / 16) + 48)
    this.#state = stream.subarray(-48)
    return stream.subarray(0, length)
  }

  /** The counter goes up before each block, so the first block is dropped. */
  #stream(length: number): Buffer {
    const cipher = createCipheriv(
      'aes-256-ctr',
      this.#state.subarray(0, 32),
      this.#state.subarray(32),
    )
    return cipher.update(Buffer.alloc(16 + length)).subarray(16)
  }
}

/** NewHope's vectors draw the seed and the rejection secret in separate calls. */
function keySeed({ name, lengths }: kem.Kem, random: Drbg): Buffer {
  const draws = name.endsWith('CCA') ? [32, 32] : [lengths.seed]
  return Buffer.concat(draws.map((length) => random.read(length)))
}

/** The first vectors of a response file, as text. */
function vectors(mechanism: kem.Kem, count: number): string[] {
  const seeds = new Drbg(Uint8Array.from({ length: 48 }, (_, i) => i))
  return Array.from({ length: count }, (_, index) => {
    const seed = seeds.read(48)
    const random = new Drbg(seed)
    const { publicKey: pk, secretKey: sk } = mechanism.keygen(keySeed(mechanism, random))
    const { cipherText: ct, sharedSecret: ss } = mechanism.encapsulate(
      pk,
      random.read(mechanism.lengths.msgRand),
    )
    expect(mechanism.decapsulate(ct, sk)).toEqual(ss)
    const lines = Object.entries({ seed, pk, sk, ct, ss }).map(
      ([label, bytes]) => `${label} = ${Buffer.from(bytes).toString('hex').toUpperCase()}\n`,
    )
    return `count = ${index}\n${lines.join('')}`
  })
}

const sha256 = (text: string) => createHash('sha256').update(text).digest('hex')
const readKat = (file: string) => readFileSync(join(data ?? '', 'kat', file), 'utf8')

describe.skipIf(!data)('published known answers', () => {
  // The data has no vectors for n = 1344, which the tests against liboqs cover.
  test.each(FRODO_NAMES.filter((name) => !name.includes('1344')))('%s', async (name) => {
    const { single, all } = JSON.parse(readKat('published-hashes.json'))[name]
    const texts = vectors(await kem.load(name), 100)
    expect(sha256(texts[0])).toBe(single)
    expect(sha256(texts.join('\n'))).toBe(all)
  })

  test.each(NEWHOPE_NAMES)('%s', async (name) => {
    const label = `${name.replace('-', '')}-v1.1`
    const texts = vectors(await kem.load(name), 3)
    expect(sha256(texts[0])).toBe(JSON.parse(readKat('published-hashes.json'))[label].single)
    expect(readKat(`${label}.rsp`).includes(texts.join('\n'))).toBe(true)
  })
})

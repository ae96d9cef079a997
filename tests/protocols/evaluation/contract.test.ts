// A client's checks of the manifest that a server sends.
import { describe, expect, test } from 'vitest'
import { balancedShape, chooseRing } from '../../../ts/analysis/ring-parameters.js'
import { ClientHalf } from '../../../ts/protocols/evaluation/client-half.js'
import { readManifest, writeManifest } from '../../../ts/protocols/inference/manifest.js'
import { CipherloomError } from '../../../ts/runtime/errors.js'
import { failure } from '../../support/errors.js'
import { squareNetwork } from '../../support/networks.js'
import { Random } from '../../support/random.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { SCHEMES } from '../inference/support.js'
import { core, hostModel } from './support.js'

const onnx = squareNetwork(new Random(4), [20, 30, 3])

describe.each(SCHEMES)('a manifest for %s', async (scheme) => {
  const { host, manifest } = await hostModel(onnx, { range: [0, 1], exact: scheme === 'bfv' })
  const { packed, batch, ring, output } = manifest
  const readWith = (changes: object) => () =>
    readManifest(core, writeManifest(core, { ...manifest, ...changes }))
  const inPacked = (changes: object) => ({ packed: { ...packed, ...changes } })

  test('is written as it was read', () => {
    expect(packed.scheme).toBe(scheme)
    expect(Buffer.compare(writeManifest(core, manifest), host.manifest)).toBe(0)
  })

  test('has its security checked by the client', () => {
    expect(readWith({ ring: chooseRing(balancedShape(4096, 109, 4), []) })).toThrow(
      failure('INSECURE_PARAMETERS', /109-bit/),
    )
  })

  const ownCases = {
    bfv: [
      ['no plaintext modulus', inPacked({ plainModuli: [] }), /plaintext moduli/],
      ['a repeated plaintext modulus', inPacked({ plainModuli: [65537, 65537] }), /moduli/],
      ['a plaintext modulus without slots', inPacked({ plainModuli: [65539] }), /moduli/],
      ['a ciphertext prime as plaintext modulus', inPacked({ plainModuli: ring.primes }), /moduli/],
    ],
    ckks: [
      ['a missing scale', inPacked({ inputScales: new Float64Array() }), /scales/],
      ['a scale of zero', inPacked({ outputScales: Float64Array.of(0) }), /scales/],
      ['a scale beyond doubles', inPacked({ inputScales: Float64Array.of(2 ** 1010) }), /scales/],
      [
        'NaN as its magnitude',
        inPacked({ inputMagnitudes: Float64Array.of(Number.NaN) }),
        /scales/,
      ],
      ['an endless error', inPacked({ estimate: { magnitude: 1, error: 1 / 0 } }), /scales/],
    ],
  } as const

  test.each([
    ['more outputs than slots', { outputSize: 2 ** 22 }, /do not fit/],
    ['a shape of another size', { output: { ...output, shape: [2 ** 22] } }, /shape/],
    ['4000 keys', { keyElements: Array.from({ length: 4000 }, (_, i) => 2 * i + 1) }, /too many/],
    ['an even Galois element', { keyElements: [2] }, /invalid keys/],
    ['likely failures', { failureBits: 39 }, /header/],
    [
      'an unknown scheme',
      inPacked({
        scheme: 'other',
        inputMagnitudes: Float64Array.of(1),
        inputScales: new Float64Array(),
        outputScales: new Float64Array(),
        estimate: { magnitude: 1, error: 1 },
      }),
      /scheme/,
    ],
    ['empty replies', inPacked({ replyBits: [0, 20] }), /number of bits/],
    ['a level above the ring', inPacked({ inputs: { count: 1, level: 99 } }), /level/],
    [
      'a huge request',
      inPacked({
        inputs: { ...packed.inputs, count: 5000 },
        inputScales: new Float64Array(5000).fill(1),
        inputMagnitudes: new Float64Array(5000).fill(1),
      }),
      /too large/,
    ],
    ['a map past the input', inPacked({ inputMap: [packed.inputMap[0].with(0, 20)] }), /layout/],
    ['a short map', inPacked({ outputMap: [packed.outputMap[0].subarray(1)] }), /layout/],
    ['a batch of other inputs', { batch: { ...packed, minimum: batch?.minimum } }, /batch layout/],
    ...ownCases[scheme],
  ])('is refused with %s', (_, changes, message) => {
    expect(readWith(changes)).toThrow(failure('DAMAGED_DATA', message))
  })

  test('that was changed is refused clearly, or can be encrypted for', () => {
    const random = new Random(7)
    let [used, refused] = [0, 0]
    for (let round = 0; round < 100; round++) {
      const changed = resealed(host.manifest, (bytes) => {
        // The maps in between are long and alike.
        const at = random.flag()
          ? bodyOffset(bytes) + random.int(0, 180)
          : bytes.length - random.int(5, 200)
        bytes[at] = random.pick([0, 1, 2, 64, 127, 255])
      })
      try {
        new ClientHalf(core, readManifest(core, changed)).packedQuery(new Float64Array(20).fill(1))
        used++
      } catch (error) {
        expect(error).toBeInstanceOf(CipherloomError)
        expect(['DAMAGED_DATA', 'INSECURE_PARAMETERS']).toContain(error.code)
        refused++
      }
    }
    expect(Math.min(used, refused)).toBeGreaterThan(10)
  })
})

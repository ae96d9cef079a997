import { createCipheriv } from 'node:crypto'
import { expect, test } from 'vitest'
import { balancedShape, chooseRing } from '../../../ts/analysis/ring-parameters.js'
import { ByteReader } from '../../../ts/runtime/bytes.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { Ring } from '../../../ts/schemes/rlwe/ring.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { resealed } from '../../support/tamper.js'
import { setUp } from '../bfv/support.js'

const DEGREE = 2048
const OPTIONS = { degree: DEGREE, plainModulus: 12289 }
const SECRET_LIMIT = Math.sqrt(((Math.log(DEGREE / 2) + 1) * DEGREE * 2) / 3)

const [cosines, sines] = [Math.cos, Math.sin].map((wave) =>
  Float64Array.from({ length: 2 * DEGREE }, (_, i) => wave((Math.PI * i) / DEGREE)),
)

/** The greatest magnitude at a root, by direct evaluation. */
function canonicalNorm(coefficients: readonly number[]): number {
  let largest = 0
  for (let exponent = 1; exponent < DEGREE; exponent += 2) {
    let [real, imaginary] = [0, 0]
    for (let i = 0; i < DEGREE; i++) {
      real += coefficients[i] * cosines[(exponent * i) % (2 * DEGREE)]
      imaginary += coefficients[i] * sines[(exponent * i) % (2 * DEGREE)]
    }
    largest = Math.max(largest, Math.hypot(real, imaginary))
  }
  return largest
}

/** As docs/formats.md defines it. */
function secretOf(seed: Uint8Array): number[] {
  const stream = createCipheriv('chacha20', seed, Buffer.alloc(16)).update(Buffer.alloc(8 * DEGREE))
  return Array.from(
    { length: DEGREE },
    (_, j) => Number((3n * stream.readBigUInt64LE(8 * j)) >> 64n) - 1,
  )
}

const seedIn = (savedKey: Uint8Array) => savedKey.subarray(-36, -4)

test('key generation gives only bounded secrets', async () => {
  // Without the bound, all forty would pass once in two million runs.
  for (let round = 0; round < 40; round++) {
    const { secretKey } = await setUp(OPTIONS)
    expect(canonicalNorm(secretOf(seedIn(secretKey.toBytes())))).toBeLessThan(SECRET_LIMIT)
  }
})

test('a saved key loads just if its secret is bounded, as about 69% are', async () => {
  const { context, secretKey } = await setUp(OPTIONS)
  const random = new Random(3)
  let accepted = 0
  for (let round = 0; round < 200; round++) {
    const bytes = resealed(secretKey.toBytes(), (copy) => seedIn(copy).set(random.ints(32, 0, 255)))
    const load = () => context.load(bytes, 'secretKey')
    if (canonicalNorm(secretOf(seedIn(bytes))) <= SECRET_LIMIT) {
      expect(load).not.toThrow()
      accepted++
    } else {
      expect(load).toThrow(failure('DAMAGED_DATA', /key generation/))
    }
  }
  expect(accepted).toBeGreaterThan(120)
  expect(accepted).toBeLessThan(160)
})

test.each([
  [1, 0],
  [3, 0],
  [3, 1],
])(
  "at level %d, a ciphertext's norm is that of its larger polynomial, c%d",
  async (level, larger) => {
    const ring = new Ring(await loadCore(), chooseRing(balancedShape(DEGREE, 90, 3), []))
    const random = new Random(level)
    // Expanding a cut ciphertext is the way to one with chosen coefficients: these, times Q / 2^16.
    const rows = [0, 1].map((k) => {
      const limit = k === larger ? 32767 : 9999
      return random.ints(DEGREE, -limit, limit)
    })
    const bytes = new Uint8Array(Int16Array.from(rows.flat()).buffer)
    const pair = ring.decompress(new ByteReader(bytes, 'BFV ciphertext'), level, [16, 16])
    expect(ring.norm(pair)).toBeCloseTo(canonicalNorm(rows[larger]) / 2 ** 16, 5)
  },
)

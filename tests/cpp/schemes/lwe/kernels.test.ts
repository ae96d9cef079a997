import fc from 'fast-check'
import { expect, test } from 'vitest'
import { noiseFields } from '../../../../ts/analysis/lwe/core-fields.js'
import { Random } from '../../../support/random.js'
import { inBothBuilds, simd } from '../../support/core.js'
import { seedOf } from '../../support/key-stream.js'
import { centred, multiply } from '../../support/polynomials.js'
import { expectDistribution, expectUniform } from '../../support/statistics.js'

test.each([0, 1, 31, 32, 511, 512, 513, 4099])('an inner product of %i terms is exact', (n) => {
  const random = new Random(n)
  const extreme = [new Array(n).fill(-32768), new Array(n).fill(-511)]
  for (const [any, small] of [
    extreme,
    [random.ints(n, -32768, 32767), random.ints(n, -511, 511)],
  ]) {
    const found = inBothBuilds((core) =>
      core.call('test_short_dot', Int16Array.from(any), Int16Array.from(small), n),
    )
    expect(found).toBe(any.reduce((total, x, i) => total + x * small[i], 0))
  }
})

test('a ring product matches big integers for every width of modulus', () => {
  const moduli = fc.oneof(
    fc
      .integer({ min: 4, max: 52 })
      .chain((bits) => fc.constantFrom(2 ** bits, 2 ** bits - 1, 2 ** (bits - 1) + 9)),
    fc.integer({ min: 16, max: 2 ** 52 }),
  )
  const property = fc.property(moduli, fc.nat(), (q, seed) => {
    const [n, random] = [32, new Random(seed)]
    const edges = [0, q - 1, Math.floor(q / 2), Math.floor((q - 1) / 2)]
    const x = Array.from({ length: n }, () =>
      BigInt(random.flag() ? random.pick(edges) : random.int(0, q - 1)),
    )
    const small = random.ints(n, -511, 511)
    const found = inBothBuilds((core) =>
      core.fill(
        'test_negacyclic_product',
        new BigInt64Array(n),
        Float64Array.of(n, q, 1, 0.5),
        BigInt64Array.from(x),
        Int16Array.from(small),
      ),
    )
    const expected = centred(multiply(x, small.map(BigInt)), q).map((y) =>
      y < 0n ? y + BigInt(q) : y,
    )
    expect([...found]).toEqual(expected)
  })
  fc.assert(property, { seed: 4, numRuns: 400 })
})

test.each([
  [
    'a discrete Gaussian',
    { kind: 'discrete-gaussian', sigma: 3.33 },
    12,
    (x) => Math.exp(-(x * x) / 2 / 3.33 ** 2),
  ],
  [
    "Frodo-II's table",
    { kind: 'table', weights: [1570, 990, 248, 24, 1] },
    4,
    (x) => [1570, 990, 248, 24, 1][Math.abs(x)],
  ],
] as const)('the table sampler draws %s', (_, noise, reach, weight) => {
  const count = 200_003
  const drawn = inBothBuilds((core) =>
    core.fill(
      'test_table_sampler',
      new Int16Array(count),
      count,
      noiseFields(noise),
      seedOf('table'),
    ),
  )
  const weights = Array.from({ length: 2 * reach + 1 }, (_, i) => weight(i - reach))
  const total = weights.reduce((x, y) => x + y)
  const inside = [...drawn].filter((x) => Math.abs(x) <= reach)
  expect(count - inside.length).toBeLessThan(70)
  expectDistribution(
    inside.map((x) => x + reach),
    weights.map((x) => x / total),
  )
})

test.each([
  [2048, 1],
  [2048, 4],
])('modulo %i, %i key bits agree within a quarter cell, and the hint hides them', (q, bits) => {
  const reach = q / 2 ** (bits + 2)
  const seen = new Array(2 ** (bits + 1)).fill(0)
  let mismatches = 0
  for (let v = 0; v < q; v++) {
    const run = (error: number) =>
      simd.fill('test_reconciliation', new Int32Array(3), q, bits, v, (v + q + error) % q)
    const [key, hint] = run(0)
    expect(key).toBe(Math.round((v * 2 ** bits) / q) % 2 ** bits)
    expect([run(-reach)[2], run(reach)[2]]).toEqual([key, key])
    mismatches += Number(run(reach + 1)[2] !== key)
    seen[2 * key + hint]++
  }
  expect(new Set(seen).size).toBe(1)
  expect(mismatches).toBeGreaterThan(0)
})

const Q = 12289
const bitOf = (bytes: Uint8Array, bit: number) => (bytes[bit >> 3] >> (bit & 7)) & 1

function reconcileNewHope(v: number[], w: number[], coins: number[]) {
  const out = simd.fill(
    'test_newhope_reconciliation',
    new Uint8Array(320),
    Uint32Array.from(v),
    Uint32Array.from(w),
    Uint8Array.from(coins),
  )
  return { hints: out.subarray(0, 256), key: out.subarray(256, 288), peerKey: out.subarray(288) }
}

test("NewHope's keys agree while four errors total under 3q/4 - 2, and not always past that", () => {
  const random = new Random(1)
  const agreeAt = (length: number) => {
    const v = random.ints(1024, 0, Q - 1)
    const w = [...v]
    for (let bit = 0; bit < 256; bit++) {
      const cuts = [0, ...random.ints(3, 0, length).sort((a, b) => a - b), length]
      for (let i = 0; i < 4; i++)
        w[bit + 256 * i] =
          (v[bit + 256 * i] + Q + random.pick([-1, 1]) * (cuts[i + 1] - cuts[i])) % Q
    }
    const { key, peerKey } = reconcileNewHope(v, w, random.ints(32, 0, 255))
    return Buffer.compare(key, peerKey) === 0
  }
  for (let round = 0; round < 200; round++) expect(agreeAt(9214)).toBe(true)
  expect(agreeAt(12000)).toBe(false)
})

test("NewHope's key bits are uniform whatever the hints", () => {
  const random = new Random(2)
  const pairs: number[] = []
  for (let round = 0; round < 400; round++) {
    const v = random.ints(1024, 0, Q - 1)
    const { hints, key } = reconcileNewHope(v, v, random.ints(32, 0, 255))
    for (let bit = 0; bit < 256; bit++) pairs.push(2 * hints[bit] + bitOf(key, bit))
  }
  expectUniform(pairs, 512)
})

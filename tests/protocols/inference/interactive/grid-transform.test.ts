import { expect, test } from 'vitest'
import { slotPrimeFor } from '../../../../ts/protocols/inference/interactive/linear/slots.js'
import { wordsAt } from '../../../../ts/schemes/two-party/words.js'
import { Random } from '../../../support/random.js'
import { core } from './support.js'

test.each([
  [1, 1, 2],
  [2, 3, 48],
  [5, 9, 10],
  [45, 8, 29],
  [36, 30, 48],
  [1, 720, 28],
  [1024, 1, 48],
])(
  'products of %i by %i transforms are cyclic convolutions, for %i-bit results',
  (rows, columns, bits) => {
    const [random, area, prime] = [new Random(rows), rows * columns, slotPrimeFor(bits, 4096, 45)]
    const [p, filledRows] = [BigInt(prime), Math.ceil(rows / 2)]
    const transform = {
      bytes: 0,
      create: ({ wasm }) => wasm.grid_transform_create(prime, rows, columns),
    }
    const apply = (name, grid, ...rest) =>
      core.call((frame) => {
        const copy = frame.copyIn(grid)
        frame.wasm[name](copy, 1, frame.use(transform), ...rest)
        return wordsAt(frame, copy, area)
      })
    // Both ends of the range, and a kernel of a few taps in its filled rows.
    const image = BigInt64Array.from({ length: area }, () =>
      random.pick([-p, p - 1n, BigInt(random.int(-prime, prime - 1))]),
    )
    const [kernel, expected] = [new BigInt64Array(area), new Array(area).fill(0n)]
    for (const tap of new Set(random.ints(6, 0, filledRows * columns - 1))) {
      kernel[tap] = BigInt(random.int(-prime, prime - 1))
      for (let at = 0; at < area; at++) {
        const row = (Math.floor(at / columns) + Math.floor(tap / columns)) % rows
        expected[row * columns + ((at + tap) % columns)] += kernel[tap] * image[at]
      }
    }
    const factors = apply('grids_forward', kernel, filledRows)
    const products = apply('grids_forward', image, rows).map((x, at) => (x * factors[at]) % p)
    expect([...apply('grids_inverse', products)]).toEqual(
      expected.map((sum) => ((sum % p) + p) % p),
    )
  },
)

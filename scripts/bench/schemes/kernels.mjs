// Each hot kernel's time, against the time that its multiplications alone would take.
import { loadKernels } from '../kernel-module.mjs'
import { printTable, short } from '../report.mjs'
import { time } from '../timing.mjs'

const DEGREE = 8192
const ROUNDS = 201
/** With these, a sample lasts a fraction of a millisecond, so many are never interrupted. */
const [CALLS, MULTIPLY_ROUNDS] = [16, 4000]

const MULTIPLIES = {
  pair: 'P: two of 16 bits, `i32x4.dot_i16x8_s`',
  low: 'L: 32 bits, `i32x4.mul`',
  wide: 'W: 32 to 64 bits, `i64x2.extmul`',
  double: 'D: doubles, `f64x2.mul`',
}

/**
 * `products` counts the modular products for each word of a row, and `lanes` the lane products.
 * @typedef {{ label: string, name: string, argument?: number, products?: number,
 *   lanes?: Partial<Record<keyof MULTIPLIES, number>> }} Kernel
 */

const BUTTERFLIES = Math.log2(DEGREE) / 2

/** @type {(label: string, name: string, terms: number) => Kernel} */
const lazySum = (label, name, terms) => ({
  label,
  name,
  argument: terms,
  products: terms,
  lanes: { low: 1, wide: terms + 1 },
})

/** @type {Kernel[]} */
const KERNELS = [
  {
    label: 'Forward NTT',
    name: 'forward',
    products: BUTTERFLIES,
    lanes: { pair: 4 * BUTTERFLIES },
  },
  // Its last layer also scales the sums.
  {
    label: 'Inverse NTT',
    name: 'inverse',
    products: BUTTERFLIES + 0.5,
    lanes: { pair: 4 * BUTTERFLIES + 1 },
  },
  {
    label: "Forward NTT, Shoup's kernel",
    name: 'forward_shoup',
    products: BUTTERFLIES,
    lanes: { low: 2 * BUTTERFLIES, wide: BUTTERFLIES },
  },
  lazySum('Product of two rows', 'sum_products', 1),
  lazySum('Sum of 3 products', 'sum_products', 3),
  lazySum('Sum of 8 products', 'sum_products', 8),
  // Each target has three pairs, the multiple of Q and a reduction. The pairs' own products are shared.
  {
    label: 'Base conversion, 6 primes to 6',
    name: 'convert',
    products: 42,
    lanes: { low: 6, wide: 33 },
  },
  { label: 'Its multiple of Q', name: 'make_exact', products: 6, lanes: { double: 6 } },
  { label: 'Automorphism', name: 'permute' },
  { label: 'Bit-packing', name: 'pack' },
  { label: 'Uniform sampling', name: 'sample_uniform' },
  { label: 'Error sampling', name: 'sample_error' },
]

/** @param {import('../settings.mjs').Settings} settings */
export async function benchmarkKernels(settings) {
  const wasm = await loadKernels()
  const workspace = wasm.bench_prepare(DEGREE)
  const kinds = /** @type {(keyof MULTIPLIES)[]} */ (Object.keys(MULTIPLIES))
  const rounds = settings.count(ROUNDS)
  const nanoseconds = fastestOf(rounds, [
    ...kinds.map((kind) => () => MULTIPLY_ROUNDS * wasm[`bench_${kind}_products`](MULTIPLY_ROUNDS)),
    ...KERNELS.map(({ name, argument = 0 }) => () => {
      for (let call = 0; call < CALLS; call++) wasm[`bench_${name}`](workspace, argument)
      return CALLS * DEGREE
    }),
  ])
  printTable(
    `The fastest of ${rounds} rounds.`,
    kinds.map((kind, at) => ({
      'Lane product': MULTIPLIES[kind],
      'Each (ns)': short(nanoseconds[at]),
    })),
  )
  printTable(
    '',
    KERNELS.map(({ label, products, lanes = {} }, at) => {
      const word = nanoseconds[kinds.length + at]
      const floor = kinds.reduce((sum, kind, k) => sum + (lanes[kind] ?? 0) * nanoseconds[k], 0)
      const terms = kinds.flatMap((kind) =>
        lanes[kind] ? `${lanes[kind]} ${MULTIPLIES[kind][0]}` : [],
      )
      return {
        Kernel: label,
        'A word (ns)': short(word),
        'Products a word': products ?? '',
        'A product (ns)': products ? short(word / products) : '',
        'Floor for a word': terms.join(' + '),
        'Time over floor': products ? `${(word / floor).toFixed(2)}x` : '',
      }
    }),
  )
}

/**
 * Runs the jobs in turns, and gives each one's least time for a unit of its work, in nanoseconds.
 * @param {number} rounds
 * @param {(() => number)[]} jobs each gives the units that it did
 */
function fastestOf(rounds, jobs) {
  const least = jobs.map(() => Number.POSITIVE_INFINITY)
  for (let round = 0; round < rounds; round++) {
    for (const [at, job] of jobs.entries()) {
      const units = job()
      least[at] = Math.min(least[at], (1e6 * time(job)) / units)
    }
  }
  return least
}

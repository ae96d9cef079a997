import * as ckks from 'cipherloom/ckks'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { setUp } from './support.js'

const reals = (random: Random, count: number, bound: number) =>
  Array.from({ length: count }, () => bound * (2 * random.next() - 1))
const rotated = (values: number[], steps: number) =>
  values.map((_, i) => values[(i + steps + values.length) % values.length])

test.each([
  [0, 10],
  [1, 8],
  [1, 20],
  [2, 16],
  [2, 40],
  [4, 30],
  [5, 40],
  [10, 20],
])('depth %d keeps %d bits, and predicts its error closely', async (depth, precisionBits) => {
  const { context, publicKey, evaluator, expectNear } = await setUp(
    { depth, precisionBits, maxValue: 1 },
    { rotations: [1] },
  )
  // Errors grow fastest where the magnitude stays 1.
  const random = new Random(depth)
  let values = reals(random, context.slots, 1).map((value, i) =>
    i % 2 === 0 ? Math.sign(value) : value,
  )
  let x = evaluator.rotate(publicKey.encrypt(values), 1)
  values = rotated(values, 1)
  for (let done = 0; done < depth; done++) {
    x = evaluator.rotate(evaluator.multiply(x, x), 1)
    values = rotated(
      values.map((value) => value * value),
      1,
    )
    expectNear(x, values)
  }
  expect(x.error).toBeLessThanOrEqual(2 ** -precisionBits)
  expect(expectNear(context.load(x.toBytes()), values)).toBeGreaterThan(x.error / 256)
  expect(context.securityBits).toBeGreaterThanOrEqual(128)
  expect(() => evaluator.multiply(x, x)).toThrow(
    failure('NOISE_BUDGET_EXCEEDED', new RegExp(`depth ${depth + 1}`)),
  )
})

test.each([
  { depth: 2, precisionBits: 12, maxValue: 3 },
  { depth: 3, precisionBits: 25, maxValue: 100 },
  { depth: 3, precisionBits: 36, maxValue: 0.01 },
])('random circuits with %o stay within their bounds', async (options) => {
  const { context, secretKey, publicKey, evaluator, expectNear } = await setUp(options, {
    rotations: [1, -5],
  })
  const random = new Random(options.precisionBits)
  const pool = [publicKey, secretKey].map((key) => {
    const values = reals(random, context.slots, options.maxValue)
    return { values, ciphertext: key.encrypt(values) }
  })
  for (let step = 0; step < 120; step++) {
    const [x, y] = [random.pick(pool.slice(-5)), random.pick(pool.slice(0, 12))]
    const zip = (operation: (a: number, b: number) => number) =>
      x.values.map((a, i) => operation(a, y.values[i]))
    const [scalar, steps] = [random.pick([0, -1, 3, 0.3, -1e-4, 77.5]), random.pick([1, -5])]
    const [run, values] = random.pick<[() => ckks.Ciphertext, number[]]>([
      [() => evaluator.add(x.ciphertext, y.ciphertext), zip((a, b) => a + b)],
      [() => evaluator.subtract(y.ciphertext, x.ciphertext), zip((a, b) => b - a)],
      [() => evaluator.subtract(x.ciphertext, y.values), zip((a, b) => a - b)],
      [() => evaluator.add(x.ciphertext, scalar), zip((a) => a + scalar)],
      [() => evaluator.multiply(x.ciphertext, y.ciphertext), zip((a, b) => a * b)],
      [() => evaluator.multiply(y.ciphertext, x.values), zip((a, b) => a * b)],
      [() => evaluator.multiply(y.ciphertext, scalar), zip((_, b) => b * scalar)],
      [() => evaluator.negate(x.ciphertext), zip((a) => -a)],
      [
        () => evaluator.rotateMany(x.ciphertext, [1, -5])[Number(steps < 0)],
        rotated(x.values, steps),
      ],
      [() => evaluator.shrink(y.ciphertext), y.values],
    ])
    let ciphertext: ckks.Ciphertext
    try {
      ciphertext = context.load(run().toBytes())
    } catch (error) {
      expect(['OVERFLOW', 'NOISE_BUDGET_EXCEEDED']).toContain((error as { code: string }).code)
      continue
    }
    expectNear(ciphertext, values)
    pool.push({ values, ciphertext })
  }
  expect(pool.length).toBeGreaterThan(60)
})

test('a constant vector, which fills one coefficient, is right up to the overflow error', async () => {
  const { context, secretKey, evaluator, expectNear } = await setUp({
    depth: 1,
    precisionBits: 20,
    maxValue: 1,
  })
  const ones = secretKey.encrypt(new Array(context.slots).fill(-1))
  let [x, value] = [evaluator.multiply(ones, ones), 1]
  for (; 2 * (value + x.error) < context.maxResult; value *= 2) x = evaluator.add(x, x)
  expectNear(x, new Array(context.slots).fill(value))
  expect(value).toBeGreaterThanOrEqual(64)
  expect(() => evaluator.add(x, x)).toThrow(failure('OVERFLOW', /maxResult/))
  expect(() => evaluator.add(x, 1e30)).toThrow(failure('OVERFLOW', /maxResult/))
  for (const huge of [1.7e308, [1e300]]) {
    expect(() => evaluator.multiply(evaluator.multiply(ones, 0), huge)).toThrow(
      failure('OVERFLOW', /factor/),
    )
  }
  expect(() => evaluator.multiply(ones, [1e300])).toThrow(failure('OVERFLOW', /maxResult/))
})

test('vectors that line up the errors of doubles stay well within their bound', async () => {
  const maxValue = 1e7
  const { context, secretKey, evaluator, expectNear } = await setUp(
    { depth: 2, precisionBits: 40, slots: 16384, maxValue },
    { rotations: [1] },
  )
  // The signs of one row of the transform, so that all values meet in a few coefficients.
  for (const phase of [0, 0.7, 1.4, 2.1, 2.8]) {
    const values: number[] = []
    for (
      let exponent = 1;
      values.length < context.slots;
      exponent = (3 * exponent) % (2 * context.degree)
    ) {
      values.push(maxValue * Math.sign(Math.cos((Math.PI * exponent) / context.degree + phase)))
    }
    const x = evaluator.rotate(secretKey.encrypt(values), 1)
    expect(expectNear(x, rotated(values, 1))).toBeLessThan(x.error / 3)
  }
})

test('options choose the room and the number of slots', async () => {
  const { context, publicKey, evaluator, expectNear } = await setUp({
    depth: 3,
    precisionBits: 20,
    maxValue: 1000,
    maxResult: 1e24,
    slots: 10000,
  })
  let x = publicKey.encrypt([1000, -2])
  for (let done = 0; done < 3; done++) x = evaluator.multiply(x, x)
  expectNear(x, [1e24, 256])
  expect(context.slots).toBe(16384)
})

test.each([
  [{ depth: 1, precisionBits: 20 }, 'INVALID_ARGUMENT', /maxValue/],
  [{ depth: 1, precisionBits: 41, maxValue: 1 }, 'INVALID_ARGUMENT', /precisionBits.*1 to 40/],
  [{ precisionBits: 20, maxValue: 1 }, 'INVALID_ARGUMENT', /depth/],
  [{ depth: 1, precisionBits: 20, maxValue: 1, scale: 2 }, 'INVALID_ARGUMENT', /no option "scale"/],
  [{ depth: 30, precisionBits: 20, maxValue: 1 }, 'NOISE_BUDGET_EXCEEDED', /depth 30/],
  [{ depth: 1, precisionBits: 20, maxValue: 1e300 }, 'NOISE_BUDGET_EXCEEDED', /maxResult/],
] as const)('%o is refused', async (options, code, message) => {
  await expect(ckks.createContext(options as ckks.ContextOptions)).rejects.toEqual(
    failure(code, message),
  )
})

import { expect, test } from 'vitest'
import { productOf } from '../../../../ts/analysis/primes.js'
import { planLinear } from '../../../../ts/protocols/inference/interactive/linear/index.js'
import { ByteReader } from '../../../../ts/runtime/bytes.js'
import { pointwiseAxis } from '../../../../ts/runtime/convolution.js'
import { Scheme } from '../../../../ts/schemes/bfv/scheme.js'
import { failure } from '../../../support/errors.js'
import { Random } from '../../../support/random.js'
import { connect, keysFor, linearStep, NONE } from './support.js'

const SIZE = 4096
const shape = {
  inputChannels: 1,
  outputChannels: 1,
  groups: 1,
  rows: pointwiseAxis(1),
  columns: pointwiseAxis(SIZE),
}

/** Pearson's statistic over 16 bins. Uniform fractions pass 80 less than once in 10^10. */
function chiSquare(fractions: number[]) {
  const counts = new Array(16).fill(0)
  for (const fraction of fractions) counts[Math.floor(16 * fraction)]++
  const expected = fractions.length / 16
  return counts.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0)
}

test("each side's shares are uniform after every step, though all values are equal", async () => {
  const seen = []
  const watch = (_, share) => seen.push({ ...share, words: [...share.words].map(Number) })
  const windows = Int32Array.from({ length: 2 * SIZE }, (_, at) => (at * 7) % SIZE)
  const constant = {
    ...linearStep(new Random(1), shape, 8, 6),
    parameters: { weights: Int32Array.of(3), biases: new Float64Array(SIZE) },
  }
  const steps = [
    constant,
    { kind: 'narrow', shift: 2, bits: 9, rectifies: true },
    { kind: 'maximum', windows, length: 2 },
    { kind: 'limit', wanted: 'lesser', parameters: { ...NONE, biases: Float64Array.of(20) } },
    { kind: 'square' },
  ]
  const { run } = await connect({ size: SIZE, bits: 8 }, steps, { afterStep: watch })
  expect(await run(new Array(SIZE).fill(40), watch)).toEqual(new Array(SIZE).fill(400))
  expect(seen).toHaveLength(2 * steps.length)
  for (const { form, words, modulus, bits, isSigned } of seen) {
    const range = form === 'additive' ? modulus : 2 ** (bits - Number(!isSigned))
    expect(chiSquare(words.map((word) => word / range))).toBeLessThan(80)
    expect(chiSquare(words.map((word) => (word % 16) / 16))).toBeLessThan(80)
  }
})

test('after an overflow, what the server sends adds up to no output', async () => {
  const { run, line } = await connect({ size: 2, bits: 8 }, [
    { kind: 'narrow', shift: 0, bits: 4, rectifies: false },
  ])
  const asIntN = BigInt.asIntN
  const opened = []
  BigInt.asIntN = (bits, value) => opened[opened.push(asIntN(bits, value)) - 1]
  try {
    await expect(run([5, 100])).rejects.toThrow(failure('OVERFLOW', /range/))
  } finally {
    BigInt.asIntN = asIntN
  }
  expect(opened).toEqual([1n, 0n, 0n])
  const before = { ...line.meter }
  await run([5, 1])
  const once = line.meter.receivedBytes - before.receivedBytes
  await run([5, 100]).catch(() => {})
  expect(line.meter.receivedBytes - before.receivedBytes).toBe(2 * once)
})

test.each(['coefficients', 'ensei', 'gazelle'] as const)(
  "a reply's noise and mask by %s don't depend on the weights",
  (method) => {
    const task = {
      shape: method === 'gazelle' ? { ...shape, columns: pointwiseAxis(1) } : shape,
      bits: 30,
      gainBits: 16,
    }
    const plan = planLinear(method, task)
    const { plainModulus, floodBits, replyBits } = plan.flooded
    const { ring, secret, keys } = keysFor(plan)
    const zeros = new BigInt64Array(task.shape.columns.inputs)
    const request = plan.encrypt(zeros, secret)
    const replyTo = (weight) =>
      plan.respond(new ByteReader(request, 'request'), zeros, Int32Array.of(weight), keys).reply
    const flood = (2 ** floodBits * plainModulus) / productOf(ring.parameters.primes)
    expect(flood).toBeGreaterThan(1 / 16)
    const maskStart = (ring.degree * replyBits[0]) / 8
    for (const weight of [0, 1, 2 ** 16 - 1]) {
      const [reply, again] = [replyTo(weight), replyTo(weight)]
      const pair = ring.decompress(new ByteReader(reply, 'reply'), ring.topLevel, replyBits)
      // Without the flood the largest noise is that of cutting, which is below 0.04.
      const noise = new Scheme(ring, plainModulus, 'coefficients').measureNoise(pair, secret)
      expect(noise - flood).toBeGreaterThan(0)
      expect(noise - flood).toBeLessThan(0.045)
      // Without rerandomizing, c1 is the request's times the weight, every time.
      const changes = [...reply.subarray(maskStart, maskStart + 8192)].map(
        (byte, at) => (byte ^ again[maskStart + at]) / 256,
      )
      expect(chiSquare(changes)).toBeLessThan(80)
    }
  },
)

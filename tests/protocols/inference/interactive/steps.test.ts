import { expect, test } from 'vitest'
import { runInClear } from '../../../../ts/protocols/inference/interactive/clear.js'
import { inputSizeOf, pointwiseAxis } from '../../../../ts/runtime/convolution.js'
import { failure } from '../../../support/errors.js'
import { Random } from '../../../support/random.js'
import { connect, convolveByHand, linearStep, NONE, randomShape } from './support.js'

const everyValue = (bits) => Array.from({ length: 2 ** bits }, (_, at) => at - 2 ** (bits - 1))
const dense = (inputChannels, outputChannels) => ({
  inputChannels,
  outputChannels,
  groups: 1,
  rows: pointwiseAxis(1),
  columns: pointwiseAxis(1),
})
const narrow = (shift, bits, rectifies = false) => ({ kind: 'narrow', shift, bits, rectifies })
const limit = (wanted, bound) => ({
  kind: 'limit',
  wanted,
  parameters: { ...NONE, biases: Float64Array.of(bound) },
})
const mixture = (rows) => ({
  rowStarts: Int32Array.from([0, ...rows.map((_, at) => rows.slice(0, at + 1).flat().length)]),
  columns: Int32Array.from(rows.flat(), ([column]) => column),
  factors: Int32Array.from(rows.flat(), ([, factor]) => factor),
})

/** The protocol and the clear run must both give what is expected. */
async function expectOutput(bits, steps, input, expected) {
  const { run, schedule, parameters } = await connect({ size: input.length, bits }, steps)
  expect(await run(input)).toEqual(expected.map((value) => value + 0))
  expect(
    [...runInClear(schedule, parameters, Float64Array.from(input))].map((value) => value + 0),
  ).toEqual(expected.map((value) => value + 0))
}

test.each([0, 1, 3, 7])(
  'dropping %i bits rounds every value exactly, with and without ReLU',
  async (shift) => {
    const rounded = everyValue(8).map((x) => Math.round(x / 2 ** shift))
    await expectOutput(8, [narrow(shift, 10)], everyValue(8), rounded)
    await expectOutput(
      8,
      [narrow(shift, 9 - shift, true)],
      everyValue(8),
      rounded.map((x) => Math.max(0, x)),
    )
  },
)

test('one value past its bits is an overflow, and the session goes on', async () => {
  for (const [rectifies, fitting, misfits] of [
    [false, [-34, 29], [-35, 30, 2047, -2048]],
    [true, [-2048, 29], [30, 2047]],
  ] as const) {
    const { run } = await connect({ size: 70, bits: 12 }, [narrow(2, 4, rectifies), narrow(0, 4)])
    const inputWith = (value) => new Array(70).fill(1).with(67, value)
    for (const value of misfits)
      await expect(run(inputWith(value))).rejects.toThrow(failure('OVERFLOW', /samples/))
    for (const value of fitting)
      expect((await run(inputWith(value)))[67]).toBe(
        Math.max(rectifies ? 0 : -8, Math.round(value / 4)),
      )
  }
})

test.each([1, 2, 3, 9])('the maximum of %i values', async (length) => {
  const random = new Random(length)
  const windows = Int32Array.from(random.ints(200 * length, 0, 63))
  const input = everyValue(6)
  const expected = Array.from({ length: 200 }, (_, at) =>
    Math.max(...[...windows.subarray(at * length, (at + 1) * length)].map((place) => input[place])),
  )
  const maximum = { kind: 'maximum', windows, length }
  await expectOutput(6, [maximum], input, expected)
  await expectOutput(
    6,
    [narrow(0, 6, true), maximum],
    input,
    expected.map((x) => Math.max(0, x)),
  )
})

test("clipping to the server's bounds", async () => {
  const input = everyValue(7)
  await expectOutput(
    7,
    [limit('greater', -20), limit('lesser', 41)],
    input,
    input.map((x) => Math.min(41, Math.max(-20, x))),
  )
  await expectOutput(
    7,
    [narrow(0, 7, true), limit('lesser', -3)],
    input,
    input.map(() => -3),
  )
})

test('squares, of each form of share', async () => {
  const input = [-(2 ** 11), 2 ** 11 - 1, 0, -1, ...new Random(1).ints(100, -2048, 2047)]
  const square = { kind: 'square' }
  await expectOutput(
    12,
    [square, square],
    input,
    input.map((x) => x ** 4),
  )
  await expectOutput(
    12,
    [narrow(0, 12), square],
    input,
    input.map((x) => x ** 2),
  )
})

test('mixing tensors of different forms, and moving values', async () => {
  const input = [-128, 127, 5, -7]
  const steps = [
    narrow(0, 8, true),
    { kind: 'mix', sources: [1], mixture: mixture([[[2, 1]], [], [[1, 1]], [[0, 1]]]) },
    { kind: 'square', sources: [0] },
    {
      kind: 'mix',
      sources: [0, 2, 3],
      mixture: mixture([
        [
          [0, -3],
          [4, 1000],
          [8, 1],
        ],
        [
          [6, 1],
          [11, -2],
        ],
        [],
      ]),
    },
  ]
  await expectOutput(8, steps, input, [384 + 5000 + 16384, 127 - 98, 0])
})

test.each(Array.from({ length: 12 }, (_, seed) => seed))(
  'a random convolution, seed %i',
  async (seed) => {
    const random = new Random(seed)
    const shape = seed < 9 ? randomShape(random) : randomShape(random, 130, 2)
    const [bits, gainBits] = [random.int(2, 18), random.int(9, 30)]
    const step = linearStep(random, shape, bits, gainBits, 'coefficients')
    const input = random.ints(inputSizeOf(shape), -(2 ** (bits - 1)), 2 ** (bits - 1) - 1)
    await expectOutput(bits, [narrow(0, bits), step], input, convolveByHand(step, input))
  },
)

test('dense layers in a row, with many blocks of channels, and the largest sums', async () => {
  const random = new Random(5)
  const [first, second] = [
    linearStep(random, dense(9000, 30), 4, 18),
    linearStep(random, dense(30, 400), 22, 10),
  ]
  const input = random.ints(9000, -8, 7)
  await expectOutput(
    4,
    [first, second],
    input,
    convolveByHand(second, convolveByHand(first, input)),
  )
  const extreme = {
    ...linearStep(random, dense(1, 2), 18, 30),
    parameters: { weights: Int32Array.of(2 ** 30 - 1, 1 - 2 ** 30), biases: new Float64Array(2) },
  }
  await expectOutput(
    18,
    [extreme],
    [-(2 ** 17)],
    [-(2 ** 17) * (2 ** 30 - 1), 2 ** 17 * (2 ** 30 - 1)],
  )
})

test("a layer's rounds don't depend on its width", async () => {
  const roundsAt = async (size) => {
    const windows = Int32Array.from({ length: size }, (_, at) => at)
    const steps = [
      linearStep(new Random(1), dense(3, size), 8, 6),
      narrow(4, 8, true),
      { kind: 'maximum', windows, length: 4 },
      { kind: 'square' },
    ]
    const { run, line } = await connect({ size: 3, bits: 8 }, steps)
    await run([0, 0, 0])
    return line.meter.rounds
  }
  expect(await roundsAt(12_000)).toBe(await roundsAt(4))
})

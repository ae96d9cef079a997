import * as program from 'cipherloom/program'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { run } from './support.js'

const { integer, real } = program

function allPairs(least: number, most: number): { x: number[]; y: number[] } {
  const values = Array.from({ length: most - least + 1 }, (_, i) => least + i)
  return { x: values.flatMap((x) => values.map(() => x)), y: values.flatMap(() => values) }
}

test('every difference of two 8-bit integers compares right', async () => {
  const all = Array.from({ length: 256 }, (_, i) => i)
  const x = [...all, ...all.map(() => 0), ...all]
  const y = [...all.map(() => 0), ...all, ...all.toReversed()]
  const type = integer(0, 255, { length: x.length })
  const output = await run({ x: type, y: type }, ({ x, y }) => x.greaterThan(y), { x, y })
  expect(output).toEqual(x.map((value, i) => Number(value > y[i])))
})

test('each comparison is right on all pairs of small integers', async () => {
  const { x, y } = allPairs(-3, 4)
  const type = integer(-3, 4, { length: x.length })
  const rules = {
    greaterThan: (a: number, b: number) => a > b,
    greaterThanOrEqual: (a: number, b: number) => a >= b,
    lessThan: (a: number, b: number) => a < b,
    lessThanOrEqual: (a: number, b: number) => a <= b,
    equals: (a: number, b: number) => a === b,
    min: Math.min,
    max: Math.max,
  }
  const names = Object.keys(rules) as (keyof typeof rules)[]
  const service = await program.compile({ x: type, y: type }, ({ x, y }) =>
    names.map((name) => x[name](y)),
  )
  const expected = names.map((name) => x.map((value, i) => Number(rules[name](value, y[i]))))
  expect((await service.runLocally({ x, y })).output).toEqual(expected)
  expect(service.runInClear({ x, y })).toEqual(expected)
})

test.each([1, 2, 3, 5, 8, 9, 17, 18, 33])(
  'a table of %i values is right at each',
  async (count) => {
    const x = Array.from({ length: count }, (_, i) => i)
    const inputs = { x: integer(0, count - 1, { length: count }) }
    expect(await run(inputs, ({ x }) => x.max(1), { x })).toEqual(
      x.map((value) => Math.max(value, 1)),
    )
  },
)

test('results go on into sums, products and another comparison', async () => {
  const inputs = { x: integer(0, 7, { length: 4 }) }
  const output = await run(
    inputs,
    ({ x }) => ({
      count: x.greaterThan(3).sum(),
      kept: x.multiply(x.lessThan([1, 9, 5, 5])),
      clamped: x.max(2).min(5),
    }),
    { x: [0, 7, 4, 5] },
  )
  expect(output).toEqual({ count: 3, kept: [0, 7, 4, 0], clamped: [2, 5, 4, 5] })
})

test('a narrow range compares anywhere among the integers', async () => {
  const base = 2n ** 60n
  const inputs = { x: integer(base, base + 3n, { length: 2 }) }
  const output = await run(inputs, ({ x }) => [x.max(base + 2n), x.min(7)], {
    x: [base, base + 3n],
  })
  expect(output).toEqual([
    [base + 2n, base + 3n],
    [7, 7],
  ])
})

test('what cannot be compared is refused, with the step', async () => {
  await expect(
    program.compile({ x: integer(0, 1000) }, ({ x }) => x.add(1).greaterThan(5)),
  ).rejects.toEqual(
    failure('PROGRAM_TOO_LARGE', /step 2, x\.add\(1\)\.greaterThan\(5\).*1001 amounts/),
  )
  await expect(program.compile({ x: real(0, 1) }, ({ x }) => x.max(0))).rejects.toEqual(
    failure('UNSUPPORTED_PROGRAM', /x\.max\(0\).*compares reals/),
  )
  await expect(
    program.compile({ x: integer(0, 9) }, ({ x }) => x.equals(3).multiply(0.5)),
  ).rejects.toEqual(failure('UNSUPPORTED_PROGRAM', /step 1, x\.equals\(3\).*step 2.*is real/))
})

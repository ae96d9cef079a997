import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { printCode } from '../../web/playground/code.js'
import { compileJob } from '../../web/playground/compile-job.js'
import { readFormula, readScalar } from '../../web/playground/formula/read.js'
import { Refusal } from '../../web/playground/formula/refusal.js'
import { MAX_DEPTH, MAX_LENGTH } from '../../web/playground/formula/syntax.js'
import { type Draft, readJob, readValues } from '../../web/playground/job.js'
import { outputOf } from '../support/processes.js'

function draftOf(formula: string): Draft {
  const small = { type: 'integer', min: '-3', max: '3' } as const
  const inputs = [
    { ...small, name: 'x', length: '3', values: '1, -2, 3' },
    { ...small, name: 'a', length: '', values: '2' },
  ]
  return { formula, inputs, tolerance: '', hideModel: false }
}

/** The message, and the text that it points at. */
function refusalOf(text: string): { message: string; at: string | undefined } {
  try {
    readFormula(text, ['x', 'a'])
  } catch (error) {
    if (!(error instanceof Refusal)) throw error
    const { message, place } = error
    return { message, at: place && text.slice(place.start, place.end) }
  }
  throw new Error(`Accepted: ${text}`)
}

describe('with x = [1, -2, 3] and a = 2', () => {
  it.each<[string, unknown]>([
    ['1 + 2 * x - a', [1, -5, 5]],
    ['10 - x', [9, 12, 7]],
    ['-x * [1, 2, 3]', [-1, 4, -9]],
    ['x / [2, 4, -8]', [0.5, -0.5, -0.375]],
    ['[a ** 1, a ** 2, a ** 3, a ** 6, -(a ** 2)]', [2, 4, 8, 64, -4]],
    ['{ s: sum(x), d: dot([1, 1, 2], x), m: x.dot(x) }', { s: 2, d: 5, m: 14 }],
    ['[x[0], x[-1], at(x, 1)]', [1, 3, -2]],
    ['transform(x, [[1, 0, 1], [0, 2, 0]])', [4, -4]],
    ['polynomial(a, [1, 0, 3])', 13],
    [
      '[x > 1, x >= 1, x < 1]',
      [
        [0, 0, 1],
        [1, 0, 1],
        [0, 1, 0],
      ],
    ],
    [
      '[1 > x, 1 >= x, 1 < x, 1 <= x]',
      [
        [0, 1, 0],
        [1, 1, 0],
        [0, 0, 1],
        [1, 0, 1],
      ],
    ],
    ['[a == 2, a != 2, min(x, a), max(0, x)]', [1, 0, [1, -2, 2], [1, 0, 3]]],
    ['w = [1, 2, 5]\ndot(x, w) / sum(w) + w[1]', 3.5],
    ['a * 9007199254740993', 18014398509481986n],
    ['const y = a + 1; return y * y; // nine', 9],
    ['total = sum(x)', { total: 2 }],
    ['y = a * 3\n(y + 1) * a', 14],
    ['y = a * 3\n-y', -6],
    ['x\n  .sum() *\n  (a\n - 5)\n  + 1', -5],
    ['constructor = a\n{ toString: constructor }', { toString: 2 }],
  ])('%j', async (formula, expected) => {
    const draft = draftOf(formula)
    expect((await compileJob(readJob(draft))).runInClear(readValues(draft))).toEqual(expected)
  })

  it('prints a module that computes the same', async () => {
    const draft = draftOf('w = [1, 2, -3]\ns = 5 - dot(x, w)\n{ s, wide: s * a * 2 ** 60 }')
    const code = printCode(readJob(draft), readValues(draft))
    const printed = await outputOf(process.execPath, ['--input-type=module', '-e', code], '.')
    expect(printed.replace(/\p{Cc}\[\d+m/gu, '')).toBe(`{ s: 17, wide: ${34n * 2n ** 60n}n }\n`)
  })

  it('prints the options', () => {
    const code = printCode(readJob({ ...draftOf('x'), tolerance: '1 / 4', hideModel: true }))
    expect(code).toContain('{ tolerance: 0.25, hideModel: true }')
  })
})

describe('refuses', () => {
  it.each([
    ['x + * 2', /Syntax error: "\*"/, '*'],
    ['x 2', /Syntax error: "2"/, '2'],
    ['sum(x', /ends too early/, ''],
    ['-x ** 2', /-\(x \*\* 2\)/, '*'],
    ['x + #', /Syntax error/, '#'],
    ['x ^ 2', /write x \*\* 2/, 'x ^ 2'],
    ['1 + y', /no input or earlier value/, 'y'],
    ['1 / x', /only by a constant/, '1 / x'],
    ['x / [1, 0, 1]', /by zero/, 'x / [1, 0, 1]'],
    ['x ** 0.5', /whole constant/, 'x ** 0.5'],
    ['2 ** x', /whole constant/, '2 ** x'],
    ['0 < a < 3', /don't chain/, '0 < a < 3'],
    ['a ? 1 : 2', /can't branch/, 'a ? 1 : 2'],
    ['min(x, a, 1)', /min\(a, b\)/, 'min(x, a, 1)'],
    ['x * [a, 1, 1]', /only constants/, 'a'],
    ['x * ([1, 2] + [1, 2, 3])', /list of 2/, '[1, 2] + [1, 2, 3]'],
    ['x = 1\nx', /never change/, 'x = 1'],
    ['x * x\n- x', /Only the last line/, 'x * x'],
    ['1 + 2', /depend on an input/, '1 + 2'],
    ['{ y: x, y: a }', /Two outputs/, 'y: a'],
    ['x * 9 ** 9 ** 9', /within 2 \*\* 400/, '9 ** 9 ** 9'],
    ['m = [[1]]\nn = [m, m]\nx', /numbers or rows/, '[m, m]'],
    [' // nothing', /Write a formula/, undefined],
  ])('%j', (formula, message, at) => {
    expect(refusalOf(formula)).toEqual({ message: expect.stringMatching(message), at })
  })

  it.each([
    ['x.constructor', /no properties/],
    ['x.constructor(1)', /no function "constructor"/],
    ['x.__proto__()', /no function "__proto__"/],
    ['toString(x)', /no function "toString"/],
    ['x["constructor"]', /not a number/],
    ['x["sum"]()', /can be called/],
    ['x.sum.call(x)', /no properties/],
    ['globalThis', /no input/],
    ['constructor', /no input/],
    ['{ __proto__: x }', /can't be a name/],
    ['x.y = 1', /plain name/],
    ['{ [x]: x }', /Name outputs/],
    ['{ ...x }', /Name outputs/],
    ['this', /may hold only/],
    ['new x()', /may hold only/],
    ['() => x', /may hold only/],
    ['import(x)', /may hold only/],
    ['x?.sum()', /may hold only/],
    ['x`1`', /may hold only/],
    ['typeof x', /can't use "typeof"/],
  ])('the rest of JavaScript: %s', (formula, message) => {
    expect(refusalOf(formula).message).toMatch(message)
  })

  it('a formula past the limits, and none within them', () => {
    const nested = (depth: number) => `${'('.repeat(depth)}x${')'.repeat(depth)}`
    const chained = (depth: number) => `x${'+x'.repeat(depth)}`
    for (const build of [nested, chained]) {
      expect(() => readFormula(build(MAX_DEPTH), ['x'])).not.toThrow()
      expect(refusalOf(build(MAX_DEPTH + 1)).message).toMatch(/may nest/)
      expect(refusalOf(build(MAX_LENGTH / 2 - 1)).message).toMatch(/may nest/)
    }
    expect(refusalOf(`${'x**'.repeat(MAX_LENGTH / 4)}x`).message).toMatch(/may nest/)
    expect(() => readFormula('x'.padEnd(MAX_LENGTH), ['x'])).not.toThrow()
    expect(refusalOf('x'.padEnd(MAX_LENGTH + 1)).message).toMatch(/4000 characters/)
  })

  it('with nothing but a refusal, whatever the text', () => {
    const pieces = 'x y 2 0.5 1n sum dot at ( ) [ ] { } , . : ; = - * ** / < != \n let ` " ...'
    const texts = fc.array(fc.constantFrom(...pieces.split(' '), ' '), { maxLength: 9 })
    const readsOrRefuses = (parts: string[]) => {
      try {
        readFormula(parts.join(''), ['x'])
      } catch (error) {
        if (!(error instanceof Refusal)) throw error
      }
    }
    fc.assert(fc.property(texts, readsOrRefuses), { numRuns: 20_000 })
  })
})

it.each([
  ['2 ** 64 - 1', 18446744073709551615n],
  ['-9_007_199_254_740_993', -9007199254740993n],
  ['2 ** 64 / 2 ** 60', 16],
  ['7 / 2', 3.5],
  ['2 ** -2', 0.25],
  ['0xff', 255],
  ['0xffffffffffffffff', 2n ** 64n - 1n],
  ['1.5e23', 15n * 10n ** 22n],
  ['1e-3', 0.001],
])('reads the constant %s exactly', (text, value) => {
  expect(readScalar(text)).toBe(value)
})

import { describe, expect, test } from 'vitest'
import { big, INT32_MAX, INT32_MIN, range, sum } from '../support/integers.js'
import { seedOf } from '../support/key-stream.js'
import { add, scale, split } from '../support/polynomials.js'
import { cycled, RELINEARIZATION, type Scheme } from '../support/scheme.js'
import { shapeOf } from '../support/shapes.js'
import { Twins } from '../support/twins.js'
import { Assembler } from './assembler.js'

const [degree, top, bottom] = [32, 6, 2]
const primeBits = [30, 28, 30, 29, 30, 30]
const times = (x: bigint[], y: bigint[]) => x.map((value, i) => value * y[i])

describe.each([
  shapeOf(degree, primeBits, { special: 1 }),
  shapeOf(degree, primeBits, { special: 2, primesPerGroup: 3 }),
  shapeOf(degree, primeBits, { digitsPerGroup: 2 }),
])('$name', (shape) => {
  const twins = new Twins(shape, 65537)
  const [u, v] = [twins.values('u'), twins.values('v')]
  const inputs = twins.run((bfv) =>
    Uint8Array.from([u, v].flatMap((x, k) => [...bfv.pack(bfv.encrypt(x, top, `${k}`), `${k}`)])),
  )

  /** Two output ciphertexts, or nothing if the inputs are refused. */
  function run(bfv: Scheme, program: number, seed = 'seed', bytes = inputs) {
    const keys = Uint32Array.from([3, RELINEARIZATION, 9], (element) => bfv.switchingKey(element))
    const outputs = new Uint32Array(2 * 2 * bottom * degree)
    const environment = [bfv.ring, keys, keys.length, 0]
    const ran = bfv.core.call(
      'bfv_run_program',
      outputs,
      program,
      ...environment,
      bytes,
      seedOf(seed),
      bfv.space,
      bfv.auxiliary,
      0,
    )
    return ran ? split(outputs, 2) : []
  }

  const load = (bfv: Scheme, program: Assembler, spareBytes = 0) =>
    bfv.core.call('program_create', program.code(), spareBytes)

  describe('a program of every deterministic operation', () => {
    // Eleven terms take two lazy sums.
    const weights = range(11).map((k) => twins.values(`w${k}`).map((w, i) => (i % 3 ? w : 0)))
    const scalars = [INT32_MIN, INT32_MAX, ...range(9, -4)]
    const bias = twins.values('bias')
    const program = new Assembler()
    const [y, x] = [1, 0].map((index) => program.step('input', top, [0, index]))
    const sources = [
      x,
      program.step('rotate', top, [x, 0]),
      program.step('rotate', top, [x, 2]),
      program.step('rotate', top, [y, 0]),
    ]
    const vectorTerms = weights.map((w, k) => [sources[k % 4], program.vector(w)] as const)
    const dot = program.step('dotVectors', top, ...vectorTerms)
    const biased = program.step('addVector', top, [dot, program.vector(bias)])
    const product = program.step('multiply', top, [biased, 1], [y])
    program.step('output', bottom, [program.step('dropPrimes', bottom, [product]), 0])
    const scalarTerms = scalars.map((scalar, k) => [sources[k % 4], scalar] as const)
    const scaled = program.step('dotScalars', top, ...scalarTerms)
    const doubled = program.step('add', top, [scaled], [scaled])
    const lowered = program.step('dropPrimes', bottom, [program.step('add', top, [doubled], [y])])
    const weighted = program.step('dotVectors', bottom, [lowered, program.vector(bias)])
    program.step('output', bottom, [program.step('addScalar', bottom, [weighted, -70000]), 1])

    test('computes what it says', () => {
      const slots = [u, cycled(u, 1), cycled(u, 2), cycled(v, 1)].map(big)
      const vectorSum = weights.map((w, k) => times(slots[k % 4], big(w))).reduce(add)
      const scalarSum = scalars.map((scalar, k) => scale(slots[k % 4], BigInt(scalar))).reduce(add)
      const outputs = twins.run((bfv) => run(bfv, load(bfv, program)))
      expect(outputs.map((output) => twins.decrypt(output).values)).toEqual([
        twins.wrap(times(add(vectorSum, big(bias)), big(v))),
        twins.wrap(times(add(scale(scalarSum, 2n), big(v)), big(bias)).map((z) => z - 70000n)),
      ])
    })

    test('gives the same bits on every run, however many plaintexts it may keep', () => {
      const expected = twins.run((bfv) => run(bfv, load(bfv, program)))
      const [small, large] = [bottom, weights.length * top].map((rows) => 4 * degree * rows)
      for (const spareBytes of [0, small, large, small + large]) {
        twins.run((bfv) => {
          const loaded = load(bfv, program, spareBytes)
          expect(range(3).map(() => run(bfv, loaded))).toEqual([expected, expected, expected])
        })
      }
    })

    test('refuses an input with a residue out of range, and then runs as before', () => {
      twins.run((bfv) => {
        const loaded = load(bfv, program, 2 ** 20)
        for (const start of [0, inputs.length / 2]) {
          expect(run(bfv, loaded, 'seed', inputs.slice().fill(0xff, start, start + 4))).toEqual([])
        }
        expect(run(bfv, loaded)).toEqual(run(bfv, load(bfv, program)))
      })
    })
  })

  test('masks hide every slot but keep the sum of each group, across outputs', () => {
    // 0 is no group, and group 4 has one slot.
    const groups = range(2 * degree).map((i) => (i === 37 ? 4 : i % 4))
    const program = new Assembler()
    for (const k of [0, 1]) {
      const vector = program.vector(groups.slice(k * degree, (k + 1) * degree))
      const masked = program.step('mask', top, [program.step('input', top, [0, k]), vector])
      program.step('output', bottom, [program.step('dropPrimes', bottom, [masked]), k])
    }
    const [first, second] = ['one seed', 'another'].map((seed) =>
      twins
        .run((bfv) => run(bfv, load(bfv, program), seed))
        .flatMap((x) => twins.decrypt(x).values),
    )
    const groupSums = (slots: number[]) =>
      twins.wrap(range(4, 1).map((group) => sum(big(slots.filter((_, i) => groups[i] === group)))))
    const clear = [...u, ...v]
    expect([groupSums(first), groupSums(second)]).toEqual([groupSums(clear), groupSums(clear)])
    for (const other of [clear, second]) {
      expect(range(2 * degree).filter((i) => first[i] === other[i])).toEqual([37])
    }
  })
})

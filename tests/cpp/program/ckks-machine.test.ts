import { describe, expect, test } from 'vitest'
import { power, product, range } from '../support/integers.js'
import { seedOf } from '../support/key-stream.js'
import { centred, split } from '../support/polynomials.js'
import { maskSeed, noiseSeed, RELINEARIZATION, type Scheme } from '../support/scheme.js'
import { shapeOf } from '../support/shapes.js'
import { Twins } from '../support/twins.js'
import { Assembler } from './assembler.js'

const [degree, slots, top, bottom] = [32, 16, 6, 4]
const primeBits = [30, 28, 30, 29, 30, 30]
/** Each takes two limbs, and their product three. */
const [inputScale, weightScale] = [2 ** 40, 2 ** 35]
const scaled = (values: number[], scale: number) => values.map((value) => value * scale)

/** The real parts of a polynomial's values at zeta^(3^j), from the definition. */
function realSlotsOf(polynomial: bigint[], scale: number): number[] {
  return range(slots).map((j) => {
    const angle = (Math.PI * Number(power(3n, j, 2 * degree))) / degree
    return polynomial.reduce((total, c, k) => total + Number(c) * Math.cos(k * angle), 0) / scale
  })
}

describe.each([
  shapeOf(degree, primeBits, { special: 1 }),
  shapeOf(degree, primeBits, { special: 2, primesPerGroup: 2 }),
])('$name', (shape) => {
  // Keys are the same in both schemes, so BFV's serve.
  const twins = new Twins(shape, 65537)
  const reals = (label: string) => scaled(twins.values(label).slice(0, slots), 2 ** -15)
  const [u, v] = [reals('u'), reals('v')]

  function encrypt({ core, ring, secret }: Scheme, values: number[], label: string) {
    const limbs = new Int32Array(2 * degree)
    const encoder = core.call('ckks_encoder_create', degree)
    core.call('ckks_encode', limbs, 2, encoder, Float64Array.from(values), inputScale)
    const operands = [ring, top, limbs, 2, secret, maskSeed(label), noiseSeed(label)]
    return core.fill('rlwe_encrypt_secret', new Uint32Array(2 * top * degree), ...operands)
  }
  const encrypted = twins.run((keys) => [u, v].map((x, k) => encrypt(keys, x, `${k}`)))
  const inputs = twins.run((keys) =>
    Uint8Array.from(encrypted.flatMap((x, k) => [...keys.pack(x, `${k}`)])),
  )

  /** Two output ciphertexts, or nothing if the inputs are refused. */
  function run(scheme: Scheme, program: number, bytes = inputs) {
    const { core, ring } = scheme
    const keys = Uint32Array.from([3, RELINEARIZATION, 9], (each) => scheme.switchingKey(each))
    const outputs = new Uint32Array(2 * 2 * bottom * degree)
    const encoder = core.call('ckks_encoder_create', degree)
    const operands = [program, ring, keys, keys.length, null, bytes, seedOf('seed'), encoder]
    return core.call('ckks_run_program', outputs, ...operands, false) ? split(outputs, 2) : []
  }

  const load = ({ core }: Scheme, program: Assembler, spareBytes = 0) =>
    core.call('program_create', program.code(), spareBytes)

  test('truncating keeps the phase modulo the remaining primes', () => {
    const program = new Assembler()
    for (const k of [0, 1]) {
      const x = program.step('input', top, [0, k])
      program.step('output', bottom, [program.step('truncate', bottom, [x]), k])
    }
    const modulus = product(shape.primes.slice(0, bottom))
    const outputs = twins.run((scheme) => run(scheme, load(scheme, program)))
    expect(outputs.map((x) => twins.components(x))).toEqual(
      encrypted.map((x) => twins.components(x).map((part) => centred(part, modulus))),
    )
  })

  describe('a program of every operation', () => {
    // Eleven terms take two lazy sums.
    const weights = range(11).map((k) => reals(`w${k}`).map((w, i) => (i % 3 ? w : 0)))
    const bias = reals('bias')
    const sumScale = inputScale * weightScale
    const productScale = (sumScale / shape.primes[top - 1]) * inputScale
    const program = new Assembler()
    const [x, y] = [0, 1].map((index) => program.step('input', top, [0, index]))
    const rotated = [x, program.step('rotate', top, [x, 0]), program.step('rotate', top, [x, 2])]
    const terms = weights.map(
      (w, k) => [rotated[k % 3], program.vector(scaled(w, weightScale))] as const,
    )
    const dot = program.step('dotVectors', top, ...terms)
    const biased = program.step('addVector', top, [dot, program.vector(scaled(bias, sumScale))])
    const left = program.step('dropPrimes', top - 1, [biased])
    const right = program.step('truncate', top - 1, [y])
    const multiplied = program.step('multiply', top - 1, [left, 1], [right])
    program.step('output', bottom, [program.step('truncate', bottom, [multiplied]), 0])
    // CKKS's factors are wider than a word.
    const mixed = program.step('dotScalars', top, [x, -3 * weightScale], [y, weightScale / 4])
    const sum = program.step('truncate', bottom, [program.step('add', top, [mixed], [dot])])
    program.step('output', bottom, [program.step('addScalar', bottom, [sum, -7 * sumScale]), 1])

    test('computes what it says', () => {
      const dotAt = (i: number) =>
        weights.reduce((total, w, k) => total + w[i] * u[(i + (k % 3)) % slots], 0)
      const near = (formula: (i: number) => number) =>
        range(slots).map((i) => expect.closeTo(formula(i), 7))
      const [first, second] = twins.run((scheme) => run(scheme, load(scheme, program)))
      expect(realSlotsOf(twins.phase(first), productScale)).toEqual(
        near((i) => (dotAt(i) + bias[i]) * v[i]),
      )
      expect(realSlotsOf(twins.phase(second), sumScale)).toEqual(
        near((i) => dotAt(i) - 3 * u[i] + v[i] / 4 - 7),
      )
    })

    test('gives the same bits with kept plaintexts, also after refusing an input', () => {
      twins.run((scheme) => {
        const expected = run(scheme, load(scheme, program))
        const loaded = load(scheme, program, 2 ** 20)
        expect(run(scheme, loaded)).toEqual(expected)
        expect(run(scheme, loaded, inputs.slice().fill(0xff, 0, 4))).toEqual([])
        expect(run(scheme, loaded)).toEqual(expected)
      })
    })
  })
})

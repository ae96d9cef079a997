import { describe, expect, test } from 'vitest'
import { mod, product, range } from '../support/integers.js'
import { KeyStream, seedOf } from '../support/key-stream.js'
import { add, centred, multiply, split, subtract } from '../support/polynomials.js'
import { shapeOf } from '../support/shapes.js'
import { expectUniform } from '../support/statistics.js'
import { Twins } from '../support/twins.js'
import { Assembler } from './assembler.js'

const [degree, top, level] = [32, 5, 4]
const twins = new Twins(shapeOf(degree, [30, 28, 30, 29, 30], { special: 1 }), 65537)
const modulus = product(twins.shape.primes.slice(0, level))
const values = twins.values('values')
const input = twins.run((bfv) => bfv.pack(bfv.encrypt(values, top, 'x'), 'x'))
const publicKey = twins.run((bfv) => bfv.publicKey())

/** A ciphertext below the public key's level, and the same flooded. */
function flood(bits: number, seed: Uint8Array): Uint32Array[] {
  const program = new Assembler()
  const x = program.step('dropPrimes', level, [program.step('input', top, [0, 0])])
  program.step('output', level, [x, 0])
  program.step('output', level, [program.step('flood', level, [x, bits]), 1])
  return twins.run(({ core, ring, space, auxiliary }) => {
    const outputs = new Uint32Array(2 * 2 * level * degree)
    const loaded = core.call('program_create', program.code(), 0)
    const operands = [loaded, ring, null, 0, publicKey, input, seed, space, auxiliary]
    expect(core.call('bfv_run_program', outputs, ...operands, 0)).toBe(1)
    return split(outputs, 2)
  })
}

describe.each([29, 30, 31, 60, 89, 90])('a flood of %i bits', (bits) => {
  test('adds a public-key encryption of wide noise, and keeps the values', () => {
    const seed = seedOf(`flood ${bits}`)
    const [before, after] = flood(bits, seed)
    const stream = new KeyStream(seed)
    const noise = stream.wide(degree, bits)
    const ephemeral = stream.ternary(degree)
    const errors = [add(stream.errors(degree), noise), stream.errors(degree)]
    const expected = twins
      .components(publicKey)
      .map((key, k) => add(add(multiply(key, ephemeral), errors[k]), twins.components(before)[k]))
    expect(twins.components(after)).toEqual(expected.map((part) => centred(part, modulus)))
    expect(twins.decrypt(after).values).toEqual(values)
  })

  test('moves the phase uniformly within its width, and c1 over the whole modulus', () => {
    const runs = range(24).map((k) => flood(bits, seedOf(`flood ${bits} ${k}`)))
    const [before] = runs[0]
    const [phase, [, c1]] = [twins.phase(before), twins.components(before)]
    const half = 2n ** BigInt(bits)
    const moves = runs.flatMap(([, after]) => centred(subtract(twins.phase(after), phase), modulus))
    expect(moves.filter((move) => move < -half || move >= half)).toEqual([])
    expectUniform(
      moves.map((move) => Number((8n * (move + half)) / half)),
      16,
    )
    const changes = runs.flatMap(([, after]) => subtract(twins.components(after)[1], c1))
    expectUniform(
      changes.map((change) => Number((16n * mod(change, modulus)) / modulus)),
      16,
    )
  })
})

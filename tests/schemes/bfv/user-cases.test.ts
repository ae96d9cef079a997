// Small inputs on which homomorphic libraries are known to fail their users.
import { deepStrictEqual } from 'node:assert'
import { execFileSync } from 'node:child_process'
import { CipherloomError } from 'cipherloom'
import * as bfv from 'cipherloom/bfv'
import { expect, test } from 'vitest'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { centred, setUp } from './support.js'

const t = 786433
const { context, secretKey, publicKey, evaluationKeys, evaluator } = await setUp(
  { degree: 8192, plainModulus: t },
  { rotations: [1] },
)
const first = (x: bfv.Ciphertext) => secretKey.decrypt(x)[0]

/** Repeats a step until it throws, and returns the results before that and the error. */
function untilRefused(start: bfv.Ciphertext, step: (x: bfv.Ciphertext) => bfv.Ciphertext) {
  const results: number[] = []
  for (let x = start; results.length < 300; results.push(first(x))) {
    try {
      x = step(x)
    } catch (error) {
      return { results, error }
    }
  }
  return { results, error: undefined }
}

test('products are right until an error names the depth', () => {
  const three = publicKey.encrypt([3])
  const { results, error } = untilRefused(three, (x) => evaluator.multiply(x, three))
  expect(results).toEqual([9, 27, 81, 243])
  expect(error).toBeInstanceOf(CipherloomError)
  expect(error).toEqual(failure('NOISE_BUDGET_EXCEEDED', /depth 5/))
  expect(first(evaluator.add(publicKey.encrypt([1]), publicKey.encrypt([1])))).toBe(2)
})

test('doubling is right until it is refused', () => {
  const { results, error } = untilRefused(publicKey.encrypt([1]), (x) => evaluator.add(x, x))
  expect(results.length).toBeGreaterThan(140)
  expect(results).toEqual(results.map((_, k) => centred(2n << BigInt(k), t)))
  expect(error).toEqual(failure('NOISE_BUDGET_EXCEEDED', /sum/))
})

test('an input that does not fit is refused', () => {
  for (const value of [600000, 393217, -393217, 2 ** 32, 2n ** 64n + 1n]) {
    expect(() => publicKey.encrypt([0, value])).toThrow(
      failure('OUT_OF_RANGE', /index 1.*-393216 to 393216/),
    )
    expect(() => evaluator.add(publicKey.encrypt([]), value)).toThrow(
      failure('OUT_OF_RANGE', /range/),
    )
  }
  expect(() => publicKey.encrypt(new Int8Array(8193))).toThrow(failure('INVALID_ARGUMENT', /8193/))
})

test.each([Number.NaN, Number.POSITIVE_INFINITY, 1.9, '', '7', null, undefined, [1]])(
  '%o is refused by its index, and the module still works',
  (value) => {
    const values = [1, 2, value] as number[]
    const x = publicKey.encrypt(BigInt64Array.of(5n))
    for (const use of [
      () => publicKey.encrypt(values),
      () => secretKey.encrypt(values),
      () => evaluator.multiply(x, values),
      () => evaluator.add(x, values),
    ]) {
      expect(use).toThrow(failure('NOT_A_NUMBER', /index 2/))
    }
    expect(first(x)).toBe(5)
  },
)

test('keys do not mix', async () => {
  const other = await context.generateKeys({ rotations: [1] })
  const [ours, theirs] = [publicKey.encrypt([1]), other.publicKey.encrypt([1])]
  for (const mix of [
    () => secretKey.decrypt(theirs),
    () => context.evaluator().add(ours, theirs),
    () => evaluator.multiply(ours, theirs),
    () => evaluator.multiply(theirs, theirs),
    () => evaluator.rotate(theirs, 1),
  ]) {
    expect(mix).toThrow(failure('KEY_MISMATCH', new RegExp(theirs.keyId)))
  }
  expect(first(ours)).toBe(1)
})

test('a flipped bit or a lost end is always noticed', () => {
  const random = new Random(1)
  for (const object of [
    publicKey.encrypt([1]),
    secretKey.encrypt([1]),
    secretKey,
    publicKey,
    evaluationKeys,
  ]) {
    const bytes = object.toBytes()
    const header = Array.from({ length: Math.min(160, bytes.length) }, (_, i) => i)
    const places = [...header, ...random.ints(60, 0, bytes.length - 1), bytes.length - 1]
    for (const place of places) {
      const bit = 1 << random.int(0, 7)
      bytes[place] ^= bit
      expect(() => context.load(bytes)).toThrow(failure('DAMAGED_DATA', /Can't read/))
      bytes[place] ^= bit
      expect(() => context.load(bytes.subarray(0, place))).toThrow(
        failure('DAMAGED_DATA', /Can't read/),
      )
    }
    deepStrictEqual(context.load(bytes).toBytes(), bytes)
  }
})

test('other parameters are refused by the field that differs', async () => {
  const small = await setUp({ degree: 4096, plainModulus: t })
  for (const object of [
    small.secretKey,
    small.publicKey,
    small.evaluationKeys,
    small.publicKey.encrypt([1]),
  ]) {
    expect(() => context.load(object.toBytes())).toThrow(
      failure('PARAMETER_MISMATCH', /degree: 4096 against 8192/),
    )
  }
  expect(() => context.evaluator(small.evaluationKeys)).toThrow(
    failure('PARAMETER_MISMATCH', /degree/),
  )
  expect(() => secretKey.decrypt(small.publicKey.encrypt([1]))).toThrow(
    failure('PARAMETER_MISMATCH', /degree/),
  )
  const bytes = publicKey.encrypt([1]).toBytes()
  for (const change of [
    { plainModulus: 65537 },
    { encoding: 'coefficients' },
    { modulusBits: 150 },
  ] as const) {
    const other = await bfv.createContext({ degree: 8192, plainModulus: t, ...change })
    expect(() => other.load(bytes)).toThrow(
      failure('PARAMETER_MISMATCH', new RegExp(Object.keys(change)[0])),
    )
  }
})

test('zeros and identities need no care', () => {
  const values = [5, -6, 7, 8]
  const x = publicKey.encrypt(values)
  const zeros = new Array(context.degree).fill(0)
  for (const zero of [
    evaluator.multiply(x, 0),
    evaluator.multiply(x, [0, 0]),
    evaluator.multiply(x, []),
    evaluator.subtract(x, x),
  ]) {
    expect(secretKey.decrypt(context.load(zero.toBytes()))).toEqual(zeros)
    expect(secretKey.decrypt(evaluator.rotate(evaluator.multiply(zero, x), 1))).toEqual(zeros)
    expect(first(evaluator.add(zero, x))).toBe(5)
  }
  // A matrix product by diagonals, of which all but the first are zero.
  const timesMatrix = (mainDiagonal: number[]) => {
    let [sum, rotated] = [evaluator.multiply(x, mainDiagonal), x]
    for (let k = 1; k < 4; k++) {
      rotated = evaluator.rotate(rotated, 1)
      sum = evaluator.add(sum, evaluator.multiply(rotated, [0, 0, 0, 0]))
    }
    return secretKey.decrypt(sum).slice(0, 4)
  }
  expect(timesMatrix([1, 1, 1, 1])).toEqual(values)
  expect(timesMatrix([0, 0, 0, 0])).toEqual([0, 0, 0, 0])
})

test('operands never change', () => {
  const [six, four] = [publicKey.encrypt([6]), evaluator.shrink(publicKey.encrypt([4]), 80)]
  const before = [six.toBytes(), four.toBytes()]
  const plain = Int32Array.of(2, 3)
  expect(first(evaluator.multiply(six, four))).toBe(24)
  expect(first(evaluator.subtract(evaluator.add(six, four), plain))).toBe(8)
  expect([first(six), first(four), ...plain]).toEqual([6, 4, 2, 3])
  deepStrictEqual([six.toBytes(), four.toBytes()], before)
})

test('10,000 additions in one synchronous loop stay under 400 MB', () => {
  const script = `
    import * as bfv from 'cipherloom/bfv'
    const context = await bfv.createContext({ degree: 8192, plainModulus: ${t} })
    const { secretKey, publicKey, evaluationKeys } = await context.generateKeys()
    const evaluator = context.evaluator(evaluationKeys)
    const one = publicKey.encrypt([1])
    let sum = one
    for (let i = 0; i < 10000; i++) sum = evaluator.add(sum, one)
    console.log(JSON.stringify([secretKey.decrypt(sum)[0], process.resourceUsage().maxRSS * 1024]))`
  // A shell in between keeps the child from inheriting this process's peak.
  const command = '"$0" --input-type=module -e "$1"; exit $?'
  const [sum, peakBytes] = JSON.parse(
    execFileSync('sh', ['-c', command, process.execPath, script], { encoding: 'utf8' }),
  )
  expect(sum).toBe(10001)
  expect(peakBytes).toBeLessThan(400e6)
})

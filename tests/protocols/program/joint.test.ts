import * as program from 'cipherloom/program'
import { describe, expect, test } from 'vitest'
import { compileJoint } from '../../../ts/protocols/program/index.js'
import { targetOf } from '../../../ts/protocols/program/joint/keys.js'
import { makeKeys } from '../../schemes/threshold/support.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'

const INPUTS = {
  prices: program.integer(1, 1000, { length: 8 }),
  amounts: program.integer(-50, 50, { length: 8 }),
  fee: program.integer(0, 10 ** 9),
}
type Traced = Record<keyof typeof INPUTS, program.Expression>
const bill = ({ prices, amounts, fee }: Traced) => ({
  total: prices.dot(amounts).add(fee),
  first: amounts.at(0),
})

const options = { parties: 3, threshold: 2 }
const joint = await program.compileJoint(INPUTS, bill, options)
const { parties, keys, transcript } = await makeKeys(joint, 3)

describe('a product of inputs from three parties, two of whom decrypt', () => {
  const random = new Random(2)
  const [prices, amounts, fee] = [random.ints(8, 1, 1000), random.ints(8, -50, 50), 10 ** 9]
  const encrypted = [keys.encrypt({ prices }), keys.encrypt({ amounts }), keys.encrypt({ fee })]

  test('is exact, when each party compiles and evaluates for itself', async () => {
    const theirs = await program.compileJoint(INPUTS, bill, options)
    const [ours, other] = [
      keys.evaluate(encrypted),
      theirs.jointKeys(transcript).evaluate(encrypted.toReversed()),
    ]
    const shares = [
      parties[0].decryptionShare(ours, { parties: [0, 2] }),
      theirs.loadParty(parties[2].toBytes()).decryptionShare(other, { parties: [0, 2] }),
    ]
    const total = prices.reduce((sum, price, at) => sum + price * amounts[at], fee)
    expect(keys.combine(ours, shares)).toEqual({ total, first: amounts[0] })
    expect(joint.runInClear({ prices, amounts, fee })).toEqual({ total, first: amounts[0] })
    expect(joint.plan).toMatchObject({
      ...options,
      securityBits: expect.toSatisfy((bits) => bits >= 128),
    })
  })

  test('takes each input once and in range, and no other program', async () => {
    expect(() => keys.evaluate(encrypted.slice(1))).toThrow(
      failure('INVALID_ARGUMENT', /"prices" is missing/),
    )
    expect(() => keys.evaluate(encrypted.with(2, keys.encrypt({ fee, prices })))).toThrow(
      failure('INVALID_ARGUMENT', /more than once/),
    )
    expect(() => keys.encrypt({ fee: -1 })).toThrow(failure('OUT_OF_RANGE', /"fee"/))
    expect(() => keys.encrypt({ tip: 1 } as never)).toThrow(
      failure('INVALID_ARGUMENT', /no input "tip"/),
    )
    expect(() => parties[0].decryptionShare({ keyId: keys.keyId })).toThrow(
      failure('INVALID_ARGUMENT', /evaluate/),
    )
    const changed = await program.compileJoint(
      INPUTS,
      (x) => ({ ...bill(x), first: x.amounts.at(1) }),
      options,
    )
    expect(() => changed.jointKeys(transcript)).toThrow(
      failure('PARAMETER_MISMATCH', /other options/),
    )
  })
})

test('two parties learn whose number is greater, and each masks the slots that hold no output', async () => {
  const inputs = { x: program.integer(0, 3), y: program.integer(0, 3) }
  const joint = await compileJoint(inputs, ({ x, y }) => x.greaterThan(y), { parties: 2 })
  const { parties, keys } = await makeKeys(joint as never as program.JointProgram, 2)
  const results = [1, 2, 3].map((x) => keys.evaluate([keys.encrypt({ x }), keys.encrypt({ y: 2 })]))
  expect(
    results.map((result) =>
      keys.combine(
        result,
        parties.map((party) => party.decryptionShare(result)),
      ),
    ),
  ).toEqual([0, 0, 1])

  const target = targetOf(results[0])
  const zeros = target.parts.map(({ pair }) => ({
    ...pair,
    words: new Int32Array(pair.words.length),
  }))
  const [first, second] = [1, 2].map(
    (seed) => target.encode(zeros, new Uint8Array(32).fill(seed))[0],
  )
  expect(first.filter((byte, at) => byte === second[at]).length).toBeLessThan(first.length / 50)
})

test('reals are refused', async () => {
  await expect(
    program.compileJoint({ x: program.real(0, 1) }, ({ x }) => x.square(), { parties: 2 }),
  ).rejects.toThrow(failure('UNSUPPORTED_PROGRAM', /joint key needs a program of integers/))
})

// A curious receiver studies replies with its secret key. The product has no switch for privacy, so
// each control builds the two halves from parts that `createSender` would refuse.
import { describe, expect, test } from 'vitest'
import {
  chooseOleParameters,
  type OleLayout,
  type OleParameters,
} from '../../../ts/analysis/ole-parameters.js'
import { ReceiverHalf } from '../../../ts/protocols/ole/receiver-half.js'
import { SenderHalf } from '../../../ts/protocols/ole/sender-half.js'
import { Setting } from '../../../ts/protocols/ole/setting.js'
import { ByteReader } from '../../../ts/runtime/bytes.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { Secret } from '../../../ts/schemes/rlwe/secret.js'
import { centre, divideRounding, product, ratio } from '../../cpp/support/integers.js'
import { Random } from '../../support/random.js'
import { seedKeysInEachTest } from '../../support/seeded-keys.js'
import { BLOCK, someValues } from './support.js'

seedKeysInEachTest()
const core = await loadCore()
const REPLIES = 2

interface Trial {
  readonly kind: 'vector' | 'batch'
  readonly parameters: OleParameters
  readonly rerandomizes: boolean
}

/** The honest parameters, with changes to both layouts. */
function changed(modulus: number, change: Partial<OleLayout> = {}): OleParameters {
  const honest = chooseOleParameters(modulus)
  const [vector, batch] = [honest.vector, honest.batch].map((each) => ({ ...each, ...change }))
  return { ...honest, vector, batch }
}

/** Gives a function from the sender's input to all that the key reads in a reply. */
function curiousReceiver({ kind, parameters, rerandomizes }: Trial, x: number, length = BLOCK) {
  const setting = new Setting(core, parameters, 'communication')
  const { ring } = setting
  const secret = Secret.generate(ring)
  const receiver = new ReceiverHalf(setting, secret)
  const pair = secret.generatePublicKey()
  if (!rerandomizes) pair.words.fill(0)
  const sender = new SenderHalf(setting, { id: secret.id, pair })
  const request = sender.readRequest(
    receiver.ask(kind === 'vector' ? x : Array(length).fill(x)).bytes,
  )
  const { keptBits, plainModuli } = setting.lanes[kind]

  /** round(modulus * phase / Q). A large modulus shows the noise too. */
  const decrypt = (ciphertext: Uint8Array, modulus: number, slots: boolean): bigint[] => {
    const { words } = ring.decompress(new ByteReader(ciphertext, 'reply'), 2, keptBits)
    return core.call((frame) => {
      const space = frame.wasm.bfv_space_create(modulus, BLOCK, Number(slots))
      const out = frame.copyIn(new Int32Array(2 * BLOCK))
      frame.wasm.bfv_decrypt(
        out,
        frame.use(ring),
        2,
        space,
        frame.copyIn(words),
        secret.handle(frame),
      )
      frame.wasm.destroy(space)
      const limbs = frame.words(out, 2 * BLOCK)
      return Array.from(
        { length: BLOCK },
        (_, i) => BigInt(limbs[i]) + (BigInt(limbs[BLOCK + i]) << 30n),
      )
    })
  }
  return (alpha: number[], beta: number[]) => {
    const reply = sender.answer(request, Float64Array.from(alpha), Float64Array.from(beta))
    const { ciphertexts } = receiver.readReply(reply)
    return {
      noise: () =>
        decrypt(ciphertexts[0], 2 ** 52, false).map((phase) =>
          ratio(centre(phase * BigInt(plainModuli[0]), 2n ** 52n), 2n ** 52n),
        ),
      lanes: () =>
        ciphertexts.map((each, i) => decrypt(each, plainModuli[i % plainModuli.length], true)),
      c1s: () => ciphertexts.map((each) => Buffer.from(each.subarray((BLOCK / 8) * keptBits[0]))),
    }
  }
}

/** Kolmogorov and Smirnov's statistic for two samples of one size, over its limit at level 10^-6. */
function distance(left: number[], right: number[]): number {
  const steps = [...left.map((x) => [x, 1]), ...right.map((x) => [x, -1])].sort(
    (a, b) => a[0] - b[0],
  )
  let [gap, widest] = [0, 0]
  for (const [i, [value, step]] of steps.entries()) {
    gap += step
    if (value !== steps[i + 1]?.[0]) widest = Math.max(widest, Math.abs(gap))
  }
  return widest / Math.sqrt(left.length * Math.log(2 / 1e-6))
}

/** With x and beta at 0 the outputs are 0, so nothing may tell these slopes apart. */
function noiseDependence(trial: Trial): number {
  const { modulus } = trial.parameters
  const random = new Random(1)
  const respond = curiousReceiver(trial, 0)
  const beta = Array(BLOCK).fill(0)
  const slopes = [
    Array(BLOCK).fill(0),
    someValues(random, modulus, BLOCK),
    Array(BLOCK).fill(modulus >>> 1),
  ]
  const [flat, ...others] = slopes.map((alpha) =>
    Array.from({ length: REPLIES }, () => respond(alpha, beta).noise()).flat(),
  )
  return Math.max(...others.map((other) => distance(flat, other)))
}

describe.each([
  ['vector', 2 ** 32],
  ['batch', 4294475777],
] as const)('the noise of a %s reply', (kind, modulus) => {
  test("is independent of the sender's input", () => {
    expect(
      noiseDependence({ kind, parameters: changed(modulus), rerandomizes: true }),
    ).toBeLessThan(1)
  })

  test('shows it without rerandomizing', () => {
    const trial = { kind, parameters: changed(modulus), rerandomizes: false }
    expect(noiseDependence(trial)).toBeGreaterThan(2)
  })

  test('shows it when compression keeps the bits that it reaches', () => {
    const parameters = changed(modulus, { level: 3, keptBits: [56, 56] })
    expect(noiseDependence({ kind, parameters, rerandomizes: true })).toBeGreaterThan(2)
  })
})

// Randomness that is used twice has the right distribution, so the statistics above can't see it.
describe('in two replies of two blocks, the last of them nearly empty', () => {
  const length = BLOCK + 1
  const zeros = Array(length).fill(0)
  const replies = (kind: Trial['kind']) => {
    const respond = curiousReceiver(
      { kind, parameters: changed(256), rerandomizes: true },
      0,
      length,
    )
    return [respond(zeros, zeros), respond(zeros, zeros)]
  }

  // With alpha at 0, c1 is that of the encryption of zero.
  test.each([
    ['vector', 4],
    ['batch', 12],
  ] as const)('each ciphertext of a %s has its own encryption of zero', (kind, count) => {
    const c1s = replies(kind).flatMap((reply) => reply.c1s())
    expect(new Set(c1s.map((c1) => c1.toString('base64'))).size).toBe(count)
  })

  test('each slot of a lifted batch has its own mask', () => {
    const lanes = replies('batch').flatMap((reply) => reply.lanes())
    const masks = [0, 3, 6, 9].flatMap((first) =>
      lanes[first].map((residue, i) => `${residue} ${lanes[first + 1][i]}`),
    )
    expect(new Set(masks).size).toBe(4 * BLOCK)
  })
})

describe('the carries of a lifted batch', () => {
  const modulus = 256

  /** Both inputs give the output 0 at x = 255, with carries of 0 and of 255. */
  function carryDependence(parameters: OleParameters): number {
    const respond = curiousReceiver({ kind: 'batch', parameters, rerandomizes: true }, 255)
    const primes = parameters.batch.plainModuli
    const span = product(primes)
    // Each is 1 modulo its own prime and 0 modulo the others.
    const units = primes.map((prime) => {
      let unit = 1n
      for (const bit of (prime - 1).toString(2)) {
        unit = (unit * unit * (bit === '1' ? span / BigInt(prime) : 1n)) % span
      }
      return unit
    })
    const [low, high] = [0, 255].map((value) => {
      const lanes = respond(Array(BLOCK).fill(value), Array(BLOCK).fill(value)).lanes()
      return lanes[0].map((_, i) => {
        const sum = lanes.reduce((total, lane, k) => total + lane[i] * units[k], 0n)
        return Number(divideRounding(centre(sum, span), BigInt(modulus)))
      })
    })
    expect(Math.max(...low)).toBeGreaterThan(0.9 * 2 ** parameters.batch.maskBits - 1)
    return distance(low, high)
  }

  test('are hidden by the mask', () => {
    expect(carryDependence(changed(modulus))).toBeLessThan(1)
  })

  test('show without it', () => {
    expect(carryDependence(changed(modulus, { maskBits: 0 }))).toBeGreaterThan(2)
  })
})

// Measures the noise at a schedule's checkpoints, with a throwaway key that both halves share.
import { bitLengthOf } from '../../analysis/ring-parameters.js'
import type { Instruction } from '../../compiler/executable.js'
import type { RealCheckpoint } from '../../compiler/planner/real/index.js'
import type { Checkpoint } from '../../compiler/planner/schedule.js'
import { oneTerm } from '../../compiler/planner/terms.js'
import { largestMagnitude } from '../../compiler/vectors.js'
import type { Core } from '../../runtime/core.js'
import { Scheme as Bfv } from '../../schemes/bfv/scheme.js'
import { Scheme as Ckks } from '../../schemes/ckks/scheme.js'
import type { Pair } from '../../schemes/rlwe/ring.js'
import type { Secret } from '../../schemes/rlwe/secret.js'
import { ClientHalf } from './client-half.js'
import { lanesOf, type Value } from './lanes.js'
import { laneBytes, openRequest } from './messages.js'
import type { Planned } from './planning.js'
import { Runner } from './runner.js'
import { readSessionKeys } from './session-keys.js'

export interface Measured {
  readonly name: string
  readonly modulusBits: number
  readonly predicted: number
  readonly measured: number
}

export function measureSteps(core: Core, planned: Planned, input: readonly Value[]): Measured[] {
  const { schedule, contract } = planned
  const half = new ClientHalf(core, contract)
  const { secret } = half
  const report = <Point extends Checkpoint>(
    points: readonly Point[],
    measure: (pair: Pair, point: Point) => number,
  ): Measured[] =>
    valuesAt(half, planned, input, points).map((pair, i) => ({
      name: points[i].name,
      modulusBits: bitLengthOf(contract.ring.primes.slice(0, pair.level)),
      predicted: points[i].predicted,
      measured: measure(pair, points[i]),
    }))
  try {
    if (schedule.scheme === 'ckks') {
      const scheme = new Ckks(secret.ring)
      return report(schedule.checkpoints(input.map(Number)), (pair, point) =>
        errorOf(scheme, secret, pair, point),
      )
    }
    const scheme = new Bfv(secret.ring, Math.max(...schedule.plainModuli), 'slots')
    return report(schedule.checkpoints(), (pair) => scheme.measureNoise(pair, secret))
  } finally {
    secret.wipe()
  }
}

/** The ciphertexts at the checkpoints, in the last lane, which has the most noise. */
function valuesAt(
  half: ClientHalf,
  { schedule: { executable }, contract }: Planned,
  input: readonly Value[],
  points: readonly Checkpoint[],
): Pair[] {
  const { ring } = half.secret
  const { core, degree } = ring
  const { packed, keyElements } = contract
  const taps = points.map(({ instruction }): Instruction => {
    const { level } = executable.instructions[instruction]
    return { ...oneTerm('output', instruction, 0), level }
  })
  const tapped = { ...executable, instructions: [...executable.instructions, ...taps] }
  const lanes = lanesOf(ring, packed)
  const runner = new Runner(ring, lanes[lanes.length - 1], tapped, keyElements, 0)
  const { body } = openRequest(core, contract, half.secret.id, half.packedQuery(input).request)
  // Past the layout's byte and the other lanes.
  const size = laneBytes(ring.parameters, packed)
  body.view(1 + size * (lanes.length - 1))
  const keys = readSessionKeys(ring, contract, half.generateKeys())
  try {
    return core.call((frame) => {
      let at = runner.run(frame, body.view(size), keys)
      at += 8 * degree * packed.outputs.count * packed.outputs.level
      return taps.map(({ level }) => {
        const words = frame.words(at, 2 * level * degree).slice()
        at += words.byteLength
        return { level, words }
      })
    })
  } finally {
    keys.evict()
  }
}

/** Taking the true values away first leaves the errors alone, even where the values wrap around. */
function errorOf(
  scheme: Ckks,
  secret: Secret,
  pair: Pair,
  { expected, scale }: RealCheckpoint,
): number {
  const errors = scheme.addPlain(
    pair,
    { values: expected, magnitude: largestMagnitude(expected) },
    -scale,
  )
  const anything = { magnitude: Number.POSITIVE_INFINITY, error: Number.POSITIVE_INFINITY }
  return largestMagnitude(scheme.decrypt(errors, secret, scale, anything))
}

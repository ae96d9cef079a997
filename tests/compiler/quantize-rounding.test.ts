import { describe, expect, it } from 'vitest'
import { Allocation } from '../../ts/compiler/quantize/allocate.js'
import { factorCovariances } from '../../ts/compiler/quantize/covariance.js'
import { generateInputs } from '../../ts/compiler/quantize/generate.js'
import {
  type RoundedRow,
  type RowTarget,
  roundRow,
  searchScales,
} from '../../ts/compiler/quantize/round.js'
import { groupRows } from '../../ts/compiler/quantize/rows.js'
import { between, seededRandom } from '../../ts/compiler/random.js'
import { dot } from '../../ts/compiler/vectors.js'
import { input, linear, product } from './random-graphs.js'

const SIZE = 32
const COUNT = 400
const fitting = generateInputs([SIZE], [0, 100], COUNT, 1)
const unseen = generateInputs([SIZE], [0, 100], COUNT, 2)
const [covariance] = factorCovariances(
  [{ rows: [0], columns: Int32Array.from({ length: SIZE }, (_, j) => j) }],
  fitting,
  new Float64Array(COUNT).fill(1 / COUNT),
  Infinity,
)

function targetOf(weights: Float64Array): RowTarget {
  return { weights, mean: dot(weights, covariance.mean), covariance }
}

/** On inputs that the covariance has not seen, summed over random rows. */
function squaredError(round: (target: RowTarget) => RoundedRow): number {
  const random = seededRandom(3)
  let total = 0
  for (let row = 0; row < 200; row++) {
    const exact = new Float64Array(SIZE).map(() => between(random, -1, 1))
    const { weights, bias, scale } = round(targetOf(exact))
    for (const x of unseen) total += ((dot(weights, x) + bias) / scale - dot(exact, x)) ** 2
  }
  return total
}

describe('rounding a row', () => {
  const compensated = squaredError((target) => roundRow(target, 8))

  it('beats rounding each weight alone', () => {
    const alone = squaredError(({ weights }) => ({
      weights: weights.map((weight) => Math.round(8 * weight)),
      bias: 0,
      scale: 8,
    }))
    expect(compensated).toBeLessThan(alone / 4)
  })

  it('gains from a search, even with no larger scale', () => {
    const scales = Array.from({ length: 200 }, (_, i) => 8 - i / 100)
    const searched = squaredError((target) => searchScales([target], scales, (error) => error)[0])
    expect(searched).toBeLessThan(0.95 * compensated)
  })

  it('fits the scale to weights that are whole multiples of one number', () => {
    const whole = new Float64Array(SIZE).map((_, j) => (j % 3) - 1)
    const target = targetOf(whole.map((weight) => weight / 3))
    const [row] = searchScales([target], [3.01], (error) => error)
    expect(row.weights).toEqual(whole)
    expect(row.scale).toBeCloseTo(3, 9)
  })
})

describe('Allocation', () => {
  it('shares the error in proportion to what each scale costs', () => {
    const first = linear({ 0: [[1]] })
    const last = linear({ 2: [[1]] })
    const layer = (node: typeof first, sensitivity: number, variance: number) => ({
      sensitivity: Float64Array.of(sensitivity),
      groups: groupRows(node),
      variances: [Float64Array.of(variance)],
    })
    const allocation = new Allocation(
      { nodes: [input(1), first, product(1, 1, 1), last] },
      {
        input: 7,
        layers: new Map([
          [1, layer(first, 3, 5)],
          [3, layer(last, 2, 0.1)],
        ]),
      },
      2 ** 60,
    )
    allocation.balance(0)
    const [s, t] = allocation.scales.map(([scale]) => scale)
    const ofLast = (2 * 0.1 * t ** 4) / 12 / 2 ** 120
    // A bit before the square costs two after it.
    expect(7 / s ** 2 / ofLast).toBeCloseTo(2, 0)
    expect((3 * 5 * s ** 2) / 12 / t ** 2 / ofLast).toBeCloseTo(2, 0)
  })
})

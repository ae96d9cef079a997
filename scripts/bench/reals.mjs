// cipherloom/ckks's public API against node-seal, interleaved, at equal depth and precision.
import assert from 'node:assert/strict'
import * as ckks from 'cipherloom/ckks'
import { printTable, ROUNDS, race } from './report.mjs'
import { sealRealOperations } from './seal.mjs'

const SLOTS = 4096
/** node-seal's last prime holds results up to 2^19 at its scale. */
const MAX_RESULT = 2 ** 19

export async function benchmarkReals() {
  const values = Float64Array.from({ length: SLOTS }, (_, i) => Math.sin(i))
  /**
   * The correct bits after the binary point, in the worst slot.
   * @param {readonly number[]} slots
   * @param {(slot: number) => number} expected
   */
  const precision = (slots, expected) =>
    -Math.log2(Math.max(...slots.map((value, i) => Math.abs(value - expected(i)))))
  /** @param {readonly number[]} slots */
  const ofFourthPower = (slots) => precision(slots, (i) => values[i] ** 4)
  /** @param {readonly number[]} slots */
  const ofRotation = (slots) => precision(slots, (i) => values[(i + 1) % SLOTS])

  const peer = sealRealOperations(values)
  peer.multiply()
  peer.squareLastResult()
  const theirs = [ofFourthPower(peer.lastResult())]
  peer.rotate()
  theirs.push(ofRotation(peer.lastResult()))

  // The lowest setting that measures at least as precise as node-seal in both.
  for (let precisionBits = 10; precisionBits <= 40; precisionBits++) {
    const context = await ckks.createContext({
      depth: 2,
      precisionBits,
      maxValue: 1,
      maxResult: MAX_RESULT,
      slots: SLOTS,
    })
    assert.equal(context.slots, SLOTS)
    const { secretKey, publicKey, evaluationKeys } = await context.generateKeys({ rotations: [1] })
    const evaluator = context.evaluator(evaluationKeys)
    const [x, y] = [publicKey.encrypt(values), publicKey.encrypt(values)]
    const multiply = () => evaluator.multiply(x, y)
    const rotate = () => evaluator.rotate(x, 1)
    const square = multiply()
    const ours = [
      ofFourthPower(secretKey.decrypt(evaluator.multiply(square, square))),
      ofRotation(secretKey.decrypt(rotate())),
    ]
    if (ours.some((bits, i) => bits < theirs[i])) continue

    const times = race([
      [multiply, peer.multiply],
      [rotate, peer.rotate],
    ])
    printTable(
      `CKKS at degree ${context.degree} and depth 2, with precisionBits ${precisionBits}. Medians of ${ROUNDS} rounds.`,
      ['multiply, relinearize and rescale', 'rotate'].map((label, i) => ({
        Operation: label,
        ...times[i],
        'Measured precision (bits)': `${ours[i].toFixed(1)} / ${theirs[i].toFixed(1)}`,
      })),
    )
    return
  }
  throw new Error("No setting reached node-seal's precision")
}

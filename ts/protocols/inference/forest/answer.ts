// From a forest's sums to its label and scores, as onnxruntime finds them.
import type { Decision, Transform } from '../../../formats/onnx/trees/forest.js'
import { softmax } from '../numbers.js'
import type { Answer } from '../types.js'
import { roundTo } from './codes.js'
import { sumsOf } from './digits.js'
import type { ForestManifest } from './manifest.js'

/** SOFTMAX_ZERO leaves out the scores within this distance of zero. */
const NEARLY_ZERO = 1e-7
/** The constant of Winitzki's approximate inverse error function, which onnxruntime uses. */
const WINITZKI = 0.147

const TRANSFORMS: Record<Transform, (scores: number[]) => number[]> = {
  none: (scores) => scores,
  logistic: (scores) => scores.map((score) => 1 / (1 + Math.exp(-score))),
  probit: (scores) => scores.map(probit),
  softmax,
  softmaxZero: (scores) => {
    const kept = scores.map((score) => (Math.abs(score) > NEARLY_ZERO ? score : -Infinity))
    return kept.some(Number.isFinite) ? softmax(kept) : scores.map(() => 0)
  },
}

export function answerOf(manifest: ForestManifest, coefficients: ArrayLike<number>): Answer {
  const { layout, sumBits, transform, classes } = manifest
  // Five votes of 0.1 in float32 make a little more than 0.5. Rounding restores the tie.
  const sums = sumsOf(layout, coefficients).map((sum) => roundTo(sumBits, sum))
  const scores = TRANSFORMS[transform](sums.slice(0, classes?.labels.length)).map(Math.fround)
  if (!classes) return { output: scores }
  const winner = decide(classes.decision, sums)
  const label = classes.labels[winner]
  const number = typeof label === 'number' ? label : winner
  return { output: classes.labelFirst ? [number] : [...scores], label, probabilities: scores }
}

function decide(decision: Decision, sums: readonly number[]): number {
  if (decision.rule === 'above') return Number(sums[decision.score] > decision.bar)
  const half = sums.length / 2
  const scores =
    decision.rule === 'largest'
      ? sums
      : sums.slice(0, half).map((score, at) => (sums[half + at] > 0 ? score : -Infinity))
  return scores.indexOf(Math.max(...scores))
}

function probit(probability: number): number {
  const logarithm = Math.log(4 * probability * (1 - probability))
  const middle = 2 / (Math.PI * WINITZKI) + logarithm / 2
  const square = 2 * (Math.sqrt(middle ** 2 - logarithm / WINITZKI) - middle)
  return Math.sign(probability - 0.5) * Math.sqrt(square)
}

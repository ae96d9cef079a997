// The network without encryption. The protocol gives exactly these numbers.
import { convolve } from '../../../runtime/convolution.js'
import { CipherloomError } from '../../../runtime/errors.js'
import type { Network, Parameters, Step } from './network.js'

export function overflow(): CipherloomError {
  return new CipherloomError(
    'OVERFLOW',
    'This input drives an activation past the range that the service was built for. Build it with samples that include such inputs.',
  )
}

/** Throws OVERFLOW where the protocol would. */
export function runInClear(
  { steps }: Network,
  parameters: readonly Parameters[],
  input: Float64Array,
): Float64Array {
  const tensors = [input]
  for (const [at, step] of steps.entries()) {
    tensors.push(
      runStep(
        step,
        parameters[at],
        step.sources.map((source) => tensors[source]),
      ),
    )
  }
  return tensors[steps.length]
}

function runStep(
  step: Step,
  { weights, biases }: Parameters,
  sources: readonly Float64Array[],
): Float64Array {
  const [x] = sources
  switch (step.kind) {
    case 'linear':
      return convolve(step.shape, weights, x).map((sum, at) => sum + biases[at])
    case 'mix': {
      const { rowStarts, columns, factors } = step.mixture
      const all = new Float64Array(sources.reduce((size, source) => size + source.length, 0))
      sources.reduce((start, source) => {
        all.set(source, start)
        return start + source.length
      }, 0)
      return new Float64Array(rowStarts.length - 1).map((_, row) => {
        let sum = 0
        for (let at = rowStarts[row]; at < rowStarts[row + 1]; at++)
          sum += factors[at] * all[columns[at]]
        return sum
      })
    }
    case 'narrow': {
      const [unit, half] = [2 ** step.shift, 2 ** (step.bits - 1)]
      const least = step.rectifies ? 0 : Number.NEGATIVE_INFINITY
      const narrowed = x.map((value) => Math.max(least, Math.floor(value / unit + 0.5)))
      if (narrowed.some((value) => value < -half || value >= half)) throw overflow()
      return narrowed
    }
    case 'maximum': {
      const { windows, length } = step
      return new Float64Array(windows.length / length).map((_, at) =>
        windows
          .subarray(at * length, (at + 1) * length)
          .reduce((most, place) => Math.max(most, x[place]), Number.NEGATIVE_INFINITY),
      )
    }
    case 'limit':
      return x.map((value) => (step.wanted === 'greater' ? Math.max : Math.min)(value, biases[0]))
    case 'square':
      return x.map((value) => value * value)
  }
}

import { CipherloomError } from '../../runtime/errors.js'
import { sizeOf } from '../../runtime/shape.js'
import type { Graph } from '../graph.js'
import type { Range } from './types.js'

export function checkArguments(graph: Graph, [low, high]: Range, shape: readonly number[]): void {
  if (!(low <= high && Number.isFinite(high - low))) {
    throw new CipherloomError(
      'INVALID_ARGUMENT',
      `The range must be two finite numbers, the lesser first, not [${low}, ${high}].`,
    )
  }
  const { size } = graph.nodes[0]
  if (sizeOf(shape) !== size) {
    throw new CipherloomError(
      'INVALID_ARGUMENT',
      `The shape ${shape.join('x')} doesn't match the model's ${size} input elements.`,
    )
  }
}

export function checkSamples(samples: readonly ArrayLike<number>[], [low, high]: Range): void {
  samples.forEach((sample, n) => {
    for (let i = 0; i < sample.length; i++) {
      if (sample[i] >= low && sample[i] <= high) continue
      throw new CipherloomError(
        'OUT_OF_RANGE',
        `Element ${i} of sample ${n} is not a number in [${low}, ${high}]. Widen the range or leave the sample out.`,
      )
    }
  })
}

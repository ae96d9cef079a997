// The typical inputs of `build model`, and what they say about the range.
import type { Range } from '../../protocols/inference/types.js'
import { CipherloomError } from '../../runtime/errors.js'
import { sizeOf } from '../../runtime/shape.js'
import { readUserFiles } from '../files.js'
import type { ModelInput } from '../model-inputs.js'
import { formatNumber, printNote } from '../output.js'

const ANY_VALUE: Range = [-1e300, 1e300]
/** Samples that fill less of the range suggest other units, as 0 to 1 in a range of 0 to 255 does. */
const LEAST_SHARE = 1 / 50

export async function readSamples(
  paths: readonly string[],
  model: Uint8Array,
  ranges: readonly Range[],
  interactive = false,
): Promise<Float64Array[]> {
  const { readForest } = await import('../../formats/onnx/trees/index.js')
  // The compiler refuses both, and says why.
  if ((ranges.length > 1 && !interactive) || readForest(model)) return []
  const range = ranges.reduce((x, y) => [Math.min(x[0], y[0]), Math.max(x[1], y[1])])
  const read = interactive
    ? (await import('../../formats/onnx/layers/index.js')).readLayers
    : (await import('../../formats/onnx/index.js')).readModel
  const { readInputs } = await import('../../formats/inputs.js')
  const { decodeInputs } = await import('../model-inputs.js')
  const shape = read(model).inputShape
  // Any other count of ranges is the compiler's to refuse.
  const own = ranges.length > 1 && ranges.length === sizeOf(shape) ? ranges : undefined
  const samples: ModelInput[][] = []
  for (const file of await readUserFiles(paths)) {
    const withExtent = async (cause: unknown): Promise<never> => {
      if (!(cause instanceof CipherloomError) || cause.code !== 'OUT_OF_RANGE' || own) throw cause
      const { inputs } = await readInputs(file.bytes, file.path, { shape, range: ANY_VALUE }).catch(
        () => Promise.reject(cause),
      )
      const [least, greatest] = extentOf(inputs)
      const message = `${cause.message} Its values run from ${least} to ${greatest}.`
      throw new CipherloomError(cause.code, message, { cause })
    }
    samples.push(await decodeInputs([file], { shape, range, ranges: own }).catch(withExtent))
  }
  const values = samples.flat().map((sample) => sample.values)
  noteUnusedRange(extentOf(values), range)
  return values
}

function extentOf(inputs: readonly Float64Array[]): Range {
  let [least, greatest] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY]
  for (const values of inputs) {
    for (const value of values) {
      least = Math.min(least, value)
      greatest = Math.max(greatest, value)
    }
  }
  return [least, greatest]
}

function noteUnusedRange([least, greatest]: Range, [low, high]: Range): void {
  if (greatest - least >= LEAST_SHARE * (high - low)) return
  printNote(
    `The samples only run from ${formatNumber(least)} to ${formatNumber(greatest)}. Check that --range is in their units: ` +
      `infer maps an image's black to ${low} and its white to ${high}.`,
  )
}

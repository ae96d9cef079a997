import { withoutUnitAxes } from './shape.js'

/** What a model takes as one input. */
export interface InputTarget {
  readonly shape: readonly number[]
  readonly range: readonly [number, number]
  /** One for each feature, within `range`. */
  readonly ranges?: readonly (readonly [number, number])[]
}

/** The range of a value, by its index among inputs that lie end to end. */
export function rangeAt({ range, ranges }: InputTarget, index: number): InputTarget['range'] {
  return ranges?.[index % ranges.length] ?? range
}

export interface FileInputs {
  /** Each is flat, in the row-major order of the model's shape. */
  inputs: Float64Array[]
  /** What was done to the file's contents, and hints, as sentences for the user. */
  notes: string[]
}

/** Fewer values in a row are features, such as iris's four, and not a flattened image. */
const SMALLEST_IMAGE_SIDE = 8

/** The side of the square image that a flat input such as [1, 784] stands for, if any. */
export function flattenedImageSide(shape: readonly number[]): number | undefined {
  const axes = withoutUnitAxes(shape)
  const side = Math.sqrt(axes[0])
  return axes.length === 1 && Number.isInteger(side) && side >= SMALLEST_IMAGE_SIDE
    ? side
    : undefined
}

import { CipherloomError } from '../../runtime/errors.js'
import { sizeOf } from '../../runtime/shape.js'
import { invalidFile } from '../failures.js'
import { checkInputCount } from '../input-limits.js'
import { type FileInputs, flattenedImageSide, type InputTarget, rangeAt } from '../input-target.js'
import { type Shape, sameShape, withoutUnitAxes } from '../shape.js'
import { counted, describeShape } from '../wording.js'

/** The numbers in a file, in row-major order. */
export interface Table {
  readonly shape: Shape
  readonly values: Float64Array
  readonly notes: readonly string[]
  /** Where the value at a flat index is in the file, to start a sentence with. */
  locate(index: number): string
}

/** Whether a table of this shape is one input or a list of them, in the model's own order. */
export function fitsModel(shape: Shape, modelShape: Shape): boolean {
  const side = flattenedImageSide(modelShape)
  const forms = [modelShape, [sizeOf(modelShape)], ...(side ? [[side, side]] : [])]
  const axes = withoutUnitAxes(shape)
  return forms
    .map(withoutUnitAxes)
    .some((form) => sameShape(axes, form) || sameShape(axes.slice(1), form))
}

/** Checks the numbers and cuts them into inputs. */
export function tableToInputs(table: Table, target: InputTarget): FileInputs {
  const { shape, values } = table
  if (values.length === 0) throw invalidFile('The file holds no numbers.')
  if (!fitsModel(shape, target.shape)) throw wrongShape(table, target.shape)
  const size = sizeOf(target.shape)
  checkInputCount(values.length / size)
  restoreBounds(values, target)
  checkValues(table, target)
  const inputs = Array.from({ length: values.length / size }, (_, i) =>
    values.slice(i * size, (i + 1) * size),
  )
  return { inputs, notes: [...table.notes] }
}

function wrongShape({ shape, notes }: Table, modelShape: Shape): CipherloomError {
  const size = sizeOf(modelShape)
  const axes = withoutUnitAxes(shape)
  const found =
    axes.length <= 1
      ? counted(sizeOf(shape), 'value')
      : axes.length === 2
        ? `${axes[0]} rows of ${axes[1]} values`
        : `an array of shape ${describeShape(shape)}`
  let fix = 'Give that many for each input, flat or in that shape.'
  if (axes.at(-1) === size + 1) fix = 'If one column is a label or an index, remove it.'
  else if (axes.length > 1 && (sizeOf(axes) === size || sizeOf(axes.slice(1)) === size)) {
    fix = "Put the axes in the model's order, or flatten each input in that order."
  }
  return invalidFile(
    `The file holds ${found}, but the model takes ${counted(size, 'value')} of shape ` +
      `${describeShape(modelShape)}. ${[fix, ...notes].join(' ')}`,
  )
}

function checkValues({ values, locate }: Table, target: InputTarget): void {
  const index = values.findIndex((value, at) => {
    const range = rangeAt(target, at)
    return !(value >= range[0] && value <= range[1])
  })
  if (index < 0) return
  const [low, high] = rangeAt(target, index)
  const found = `${locate(index)} is ${values[index]}`
  if (!Number.isFinite(values[index])) {
    throw new CipherloomError('NOT_A_NUMBER', `${found}. Put a finite number there.`)
  }
  const looksLikePixels =
    !target.ranges &&
    values.every((value) => Number.isInteger(value) && value >= 0 && value <= 255) &&
    low === 0 &&
    high === 1
  throw new CipherloomError(
    'OUT_OF_RANGE',
    `${found}, outside ${target.ranges ? "this feature's" : "the model's"} range of ${low} to ${high}. ` +
      (looksLikePixels
        ? 'If these are pixels from 0 to 255, divide them by 255.'
        : 'Scale the numbers as in training, or build the model with a wider range.'),
  )
}

/** A bound such as 0.1 has no float32; its nearest one means the bound, even from outside. */
function restoreBounds(values: Float64Array, target: InputTarget): void {
  for (let i = 0; i < values.length; i++) {
    // Infinity is the float32 nearest to a huge bound, and must still be refused.
    if (!Number.isFinite(values[i])) continue
    const [low, high] = rangeAt(target, i)
    if (values[i] === Math.fround(low)) values[i] = Math.max(low, values[i])
    else if (values[i] === Math.fround(high)) values[i] = Math.min(high, values[i])
  }
}

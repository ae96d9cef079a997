import { sizeOf } from '../../runtime/shape.js'
import { invalidFile } from '../failures.js'
import { type FileInputs, flattenedImageSide, type InputTarget } from '../input-target.js'
import { type Shape, withoutUnitAxes } from '../shape.js'
import { describeShape } from '../wording.js'
import {
  chooseBackground,
  colourPlanes,
  hasColour,
  hasLightBorder,
  inverted,
  toGrey,
} from './colour.js'
import type { DecodedImage, Plane } from './image.js'
import { turnUpright, UPRIGHT } from './orientation.js'
import { resizeBilinear } from './resize.js'

interface ImageLayout {
  readonly width: number
  readonly height: number
  readonly channels: 1 | 3
  readonly channelsLast?: boolean
}

/** Brings an image to the model's channels, size and range. */
export function imageToInput(
  image: DecodedImage,
  target: InputTarget,
  invert: boolean,
): FileInputs {
  const notes: string[] = []
  const background = chooseBackground(image)
  if (background) notes.push(`Put a ${background} background behind the transparent pixels.`)
  if (image.orientation !== UPRIGHT) notes.push('Turned the image as its EXIF orientation says.')
  let planes = colourPlanes(image, background).map((plane) => turnUpright(plane, image.orientation))

  const [source] = planes
  const layout = layoutOf(target.shape, source)
  const { width, height } = layout
  if (layout.channels === 1) {
    if (hasColour(planes)) notes.push('Converted the image to greyscale.')
    planes = [toGrey(planes)]
  }
  if (source.width !== width || source.height !== height) {
    planes = planes.map((plane) => resizeBilinear(plane, width, height))
    const stretch = (source.width * height) / (source.height * width)
    const warning = Math.abs(Math.log(stretch)) > 0.1 ? ', which changes its proportions' : ''
    notes.push(
      `Resized the image from ${source.width}x${source.height} to ${width}x${height}${warning}.`,
    )
  }
  if (invert) {
    planes = planes.map(inverted)
    notes.push('Inverted the image.')
  }
  if (layout.channels === 1 && hasLightBorder(planes[0])) {
    notes.push(
      'The image has a light border. If the model was trained on light strokes on a dark ' +
        `background, as MNIST models are, ${invert ? 'leave out' : 'add'} --invert.`,
    )
  }
  return { inputs: [toValues(planes, layout, target)], notes }
}

function layoutOf(shape: Shape, source: Plane): ImageLayout {
  const axes = withoutUnitAxes(shape)
  if (axes.length === 2) return { height: axes[0], width: axes[1], channels: 1 }
  const isOneItem = axes.length === 3 && (shape.length === 3 || shape[0] === 1)
  if (isOneItem && axes[0] === 3) return { height: axes[1], width: axes[2], channels: 3 }
  if (isOneItem && axes[2] === 3) {
    return { height: axes[0], width: axes[1], channels: 3, channelsLast: true }
  }
  if (axes.length <= 1 && sizeOf(axes) === source.pixels.length) {
    return { height: source.height, width: source.width, channels: 1 }
  }
  const side = flattenedImageSide(shape)
  if (side) return { height: side, width: side, channels: 1 }
  throw invalidFile(
    `The model takes shape ${describeShape(shape)}, which is not one image of 1 or 3 channels. ` +
      'Give its input as numbers, in a JSON, CSV or .npy file.',
  )
}

function toValues(
  planes: readonly Plane[],
  layout: ImageLayout,
  target: InputTarget,
): Float64Array {
  const [low, high] = target.range
  const area = layout.width * layout.height
  const values = new Float64Array(area * planes.length)
  planes.forEach(({ pixels }, channel) => {
    for (let i = 0; i < area; i++) {
      const index = layout.channelsLast ? i * planes.length + channel : channel * area + i
      // Rounding could take white just past the top of the range.
      values[index] = Math.min(high, low + ((high - low) * pixels[i]) / 255)
    }
  })
  return values
}

import type { Plane } from './image.js'

/** Pillow's fixed-point precision for 8-bit images; using it gives the same bytes. */
const WEIGHT_SCALE = 2 ** 22

interface Filter {
  readonly first: number
  readonly weights: Int32Array
}

/** Resizes as Pillow's BILINEAR does, which is what torchvision trains with. */
export function resizeBilinear(plane: Plane, width: number, height: number): Plane {
  // Pillow rounds to 8 bits between the passes, so their order matters.
  const { pixels, height: sourceHeight } = plane
  const narrowed = new Uint8Array(width * sourceHeight)
  for (let x = 0; x < width; x++) {
    const filter = triangleFilter(x, plane.width, width)
    for (let y = 0; y < sourceHeight; y++) {
      narrowed[y * width + x] = applyFilter(filter, pixels, y * plane.width, 1)
    }
  }
  const resized = new Uint8Array(width * height)
  for (let y = 0; y < height; y++) {
    const filter = triangleFilter(y, sourceHeight, height)
    for (let x = 0; x < width; x++) resized[y * width + x] = applyFilter(filter, narrowed, x, width)
  }
  return { width, height, pixels: resized }
}

/** The triangle widens when shrinking, so that every source pixel counts. */
function triangleFilter(position: number, from: number, to: number): Filter {
  const radius = Math.max(1, from / to)
  const centre = (position + 0.5) * (from / to)
  const first = Math.max(0, Math.trunc(centre - radius + 0.5))
  const end = Math.min(from, Math.trunc(centre + radius + 0.5))
  const heights = new Float64Array(end - first).map((_, i) =>
    Math.max(0, 1 - Math.abs((first + i - centre + 0.5) / radius)),
  )
  const total = heights.reduce((sum, height) => sum + height, 0)
  const weights = Int32Array.from(heights, (height) => Math.round((height / total) * WEIGHT_SCALE))
  return { first, weights }
}

function applyFilter(filter: Filter, pixels: Uint8Array, start: number, stride: number): number {
  const { first, weights } = filter
  let sum = 0
  for (let i = 0; i < weights.length; i++) sum += weights[i] * pixels[start + (first + i) * stride]
  return Math.min(255, Math.round(sum / WEIGHT_SCALE))
}

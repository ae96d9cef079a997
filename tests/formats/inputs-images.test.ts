import { describe, expect, it } from 'vitest'
import { readInputs } from '../../ts/formats/inputs.js'
import { failure } from '../support/errors.js'
import { Random } from '../support/random.js'
import { exifBlock, jpegOfBlocks, PNG_CHANNELS, pngFile } from './support/image-files.js'

async function read(
  file: Uint8Array,
  shape: number[],
  { range = [0, 255], invert = false }: { range?: [number, number]; invert?: boolean } = {},
): Promise<{ values: number[]; notes: string }> {
  const { inputs, notes } = await readInputs(file, 'picture', { shape, range }, { invert })
  expect(inputs).toHaveLength(1)
  return { values: [...inputs[0]], notes: notes.join(' ') }
}

const DEPTHS = { 0: [1, 2, 4, 8, 16], 2: [8, 16], 3: [1, 2, 4, 8], 4: [8, 16], 6: [8, 16] }
const PNG_KINDS = Object.entries(DEPTHS).flatMap(([type, depths]) =>
  depths.flatMap((depth) => [false, true].map((interlaced) => [+type, depth, interlaced] as const)),
)

it.each(PNG_KINDS)(
  'reads PNG type %i, depth %i, interlaced %s',
  async (type, depth, interlaced) => {
    const random = new Random(depth)
    const [width, height, top] = [11, 9, 2 ** depth - 1]
    const palette = random.ints(3 * Math.min(256, top + 1), 0, 255)
    const hasAlpha = type >= 4
    const colours = Array.from({ length: width * height }, () =>
      random.ints(PNG_CHANNELS[type] - Number(hasAlpha), 0, top),
    )
    const samples = colours.flatMap((colour) => (hasAlpha ? [...colour, top] : colour))
    const chunks = type === 3 ? { PLTE: palette } : undefined
    const file = pngFile({ width, samples, colourType: type, depth, interlaced, chunks })
    const expected = colours.flatMap((colour) =>
      type === 3
        ? palette.slice(3 * colour[0], 3 * colour[0] + 3)
        : [0, 1, 2].map((i) => Math.round(((colour[i] ?? colour[0]) * 255) / top)),
    )
    expect((await read(file, [1, height, width, 3])).values).toEqual(expected)
  },
)

describe('channels and range', () => {
  const samples = [255, 0, 0, 0, 255, 0, 0, 0, 255, 10, 200, 90]
  const colourful = pngFile({ width: 2, samples, colourType: 2 })

  it('puts channels first unless the shape ends with them', async () => {
    const planes = [255, 0, 0, 10, 0, 255, 0, 200, 0, 0, 255, 90]
    expect(await read(colourful, [1, 3, 2, 2])).toEqual({ values: planes, notes: '' })
    expect((await read(colourful, [1, 2, 2, 3])).values).toEqual(samples)
  })

  it.each([[[1, 1, 2, 2]], [[1, 2, 2, 1]], [[2, 2]], [[1, 4]]])(
    "converts to grey as Pillow's convert('L') does, for %j",
    async (shape) => {
      const notes = 'Converted the image to greyscale.'
      expect(await read(colourful, shape)).toEqual({ values: [76, 150, 29, 131], notes })
    },
  )

  it('maps 0 to 255 onto the range and never past it', async () => {
    const file = pngFile({ width: 2, samples: [0, 51, 204, 255] })
    const { values } = await read(file, [2, 2], { range: [-0.1, 0.2] })
    expect(values).toEqual([-0.1, expect.closeTo(-0.04, 12), expect.closeTo(0.14, 12), 0.2])
  })

  it.each([[[1, 5]], [[1, 2, 4, 4]], [[3, 1, 4, 4]]])('refuses a model of shape %j', (shape) =>
    expect(read(colourful, shape)).rejects.toThrow(failure('INVALID_FILE', /not one image/)),
  )
})

describe('resizing', () => {
  const file = pngFile({ width: 7, samples: Array.from({ length: 35 }, (_, i) => (i * 73) % 256) })

  // From Pillow 11.3: Image.fromarray(samples).resize((width, height), Image.BILINEAR).
  it.each([
    [3, 2, '124 143 118 151 141 116'],
    [2, 7, '98 126 128 125 150 125 149 124 148 123 148 123 147 122'],
    [
      9,
      6,
      `0 49 105 162 219 77 77 133 182 191 112 104 161 218 76 76 132 181 254 132 103 160 217 75 75
      131 180 254 132 103 160 217 75 75 131 180 253 131 102 159 216 74 74 130 179 252 130 101 158
      215 73 73 129 178`,
    ],
  ])("to %ix%i gives Pillow's bytes", async (width, height, expected) => {
    const { values, notes } = await read(file, [1, 1, height, width])
    expect(values).toEqual(expected.split(/\s+/).map(Number))
    expect(notes).toContain(`from 7x5 to ${width}x${height}`)
    expect(notes.includes('proportions')).toBe(height === 7)
  })

  it('takes a long flat input as a square image', async () => {
    expect(await read(file, [1, 784])).toEqual(await read(file, [1, 1, 28, 28]))
  })
})

describe('backgrounds', () => {
  const dot = (ink: number[], paper: number[]): number[] =>
    Array.from({ length: 9 }, (_, i) => (i === 4 ? ink : paper)).flat()
  const [lightDot, darkDot] = [dot([255], [0]), dot([0], [255])]

  it('hints at --invert only while the border is light', async () => {
    const [light, dark] = [lightDot, darkDot].map((samples) => pngFile({ width: 3, samples }))
    expect((await read(light, [3, 3])).notes).toBe('')
    expect((await read(dark, [3, 3])).notes).toContain('add --invert')
    expect((await read(light, [3, 3], { invert: true })).notes).toContain('leave out --invert')
    const fixed = await read(dark, [3, 3], { invert: true })
    expect(fixed).toEqual({ values: lightDot, notes: 'Inverted the image.' })
  })

  it.each([
    ['black strokes', { colourType: 4, samples: dot([0, 255], [0, 0]) }, darkDot],
    ['white strokes', { colourType: 4, samples: dot([255, 255], [255, 0]) }, lightDot],
    ['faint strokes', { colourType: 4, samples: dot([0, 51], [0, 0]) }, dot([204], [255])],
    ['a colour key', { samples: dot([0], [7]), chunks: { tRNS: [0, 7] } }, darkDot],
    [
      'a palette',
      { colourType: 3, samples: dot([1], [0]), chunks: { PLTE: [0, 0, 0, 0, 0, 0], tRNS: [0] } },
      darkDot,
    ],
    ['a cut corner', { colourType: 4, samples: dot([255, 255], [0, 255]).with(1, 0) }, lightDot],
  ])('keeps the picture visible with transparency from %s', async (_, spec, expected) => {
    const { values, notes } = await read(pngFile({ width: 3, ...spec }), [3, 3])
    expect(values).toEqual(expected)
    expect(notes).toContain(expected[0] === 0 ? 'black background' : 'white background')
  })
})

// Pillow's ImageOps.exif_transpose of the rows 123 and 456.
it.each(
  ['123 456', '321 654', '654 321', '456 123', '14 25 36', '41 52 63', '63 52 41', '36 25 14'].map(
    (rows, i) => [i + 1, rows] as const,
  ),
)('applies EXIF orientation %i', async (orientation, shown) => {
  const levels = (rows: string): number[][] =>
    rows.split(' ').map((row) => [...row].map((digit) => 40 * Number(digit)))
  const [stored, expected] = [levels('123 456'), levels(shown)]
  const [height, width] = [expected.length, expected[0].length]

  const png = pngFile({
    width: 3,
    samples: stored.flat(),
    chunks: { eXIf: exifBlock(orientation) },
  })
  expect((await read(png, [height, width])).values).toEqual(expected.flat())

  const { values } = await read(jpegOfBlocks(stored, orientation), [8 * height, 8 * width])
  const blocks = expected.flatMap((row, y) => row.map((_, x) => values[64 * y * width + 8 * x]))
  expect(blocks.map((value) => 40 * Math.round(value / 40))).toEqual(expected.flat())
})

describe('damaged and oversized images', () => {
  const spec = { width: 2, samples: [1, 2, 3, 4] }
  const jpeg = jpegOfBlocks([[9]])
  const frame = jpeg.indexOf(Buffer.of(0xff, 0xc0))
  const patchedJpeg = (offset: number, ...bytes: number[]): Buffer =>
    Buffer.from(jpeg).fill(Buffer.from(bytes), frame + offset, frame + offset + bytes.length)

  it('ignores bytes after the end of a PNG', async () => {
    const file = Buffer.concat([pngFile(spec), Buffer.from('left over')])
    expect((await read(file, [2, 2])).values).toEqual(spec.samples)
  })

  it.each([
    ['missing rows', pngFile({ ...spec, claimedHeight: 3 }), 'INVALID_FILE', /damaged/],
    ['surplus data', pngFile({ ...spec, claimedHeight: 1 }), 'INVALID_FILE', /damaged/],
    ['a cut JPEG', jpeg.subarray(0, -4), 'INVALID_FILE', /cut short/],
    ['a 12-bit JPEG', patchedJpeg(4, 12), 'INVALID_FILE', /12-bit/],
    ['a huge PNG', pngFile({ ...spec, claimedHeight: 2e7 }), 'LIMIT_EXCEEDED', /2x20000000/],
    ['a huge JPEG', patchedJpeg(5, 255, 0, 255, 0), 'LIMIT_EXCEEDED', /65280x65280/],
  ] as const)('refuses %s', (_, file, code, message) =>
    expect(read(file, [2, 2])).rejects.toThrow(failure(code, message)),
  )
})

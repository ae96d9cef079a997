import { invalidFile, located } from './failures.js'
import { imageToInput } from './images/image-input.js'
import { decodeJpeg } from './images/jpeg.js'
import { decodePng } from './images/png.js'
import { checkFileSize } from './input-limits.js'
import type { FileInputs, InputTarget } from './input-target.js'
import { readCsv } from './tables/csv.js'
import { readJson } from './tables/json.js'
import { readNpy } from './tables/npy.js'
import { type Table, tableToInputs } from './tables/table.js'
import { decodeText } from './text.js'

export type { FileInputs, InputTarget } from './input-target.js'

export interface ReadOptions {
  /** Swaps light and dark in an image. */
  invert?: boolean
}

/** Formats that people may try, by how their files start, with what to do instead. */
const OTHER_FORMATS: readonly (readonly [RegExp, string])[] = [
  [/^\xd0\xcf\cQ\xe0/, 'an old xls workbook or has a password. Save the sheet as xlsx or CSV'],
  [/^.\x8b\cH/s, 'compressed with gzip. Unpack it first'],
  [/^%PDF/, 'a PDF document. Save the picture as PNG or JPEG'],
  [
    /^(GIF8[79]a|BM.{4}\0{4}|II\*\0|MM\0\*|RIFF.{4}WEBP|.{4}ftyp|<svg|<\?xml)/s,
    'in an image format that is not supported. Save it as PNG or JPEG',
  ],
]

/** Reads a model's inputs from a PNG, JPEG, JSON, CSV, xlsx, ods or .npy file, in Node. */
export async function readInputs(
  bytes: Uint8Array,
  fileName: string,
  target: InputTarget,
  options: ReadOptions = {},
): Promise<FileInputs> {
  try {
    checkFileSize(bytes.length)
    // The contents decide the format, because files get renamed.
    const start = String.fromCharCode(...bytes.subarray(0, 16))
    const invert = options.invert ?? false
    if (start.startsWith('\x89PNG')) return imageToInput(await decodePng(bytes), target, invert)
    if (start.startsWith('\xff\xd8')) return imageToInput(await decodeJpeg(bytes), target, invert)
    const result = tableToInputs(await readTable(bytes, start, fileName, target), target)
    if (invert) result.notes.push('--invert applies to images only; the numbers are unchanged.')
    return result
  } catch (error) {
    throw located(fileName, error)
  }
}

async function readTable(
  bytes: Uint8Array,
  start: string,
  name: string,
  target: InputTarget,
): Promise<Table> {
  if (start.startsWith('\x93NUMPY')) return readNpy(bytes)
  if (start.startsWith('PK\x03\x04')) {
    if (/\.npz$/i.test(name))
      throw invalidFile('The file is a .npz archive. Save one array as .npy.')
    return (await import('./tables/workbook.js')).readWorkbookTable(bytes, target)
  }
  const other = OTHER_FORMATS.find(([pattern]) => pattern.test(start))
  if (other) throw invalidFile(`The file is ${other[1]}.`)
  const text = decodeText(bytes)
  if (text.trim() === '') throw invalidFile('The file is empty.')
  if (text.includes('\0') || /\.(png|jpe?g|npy)$/i.test(name)) {
    throw invalidFile(
      'The file is not PNG, JPEG or .npy, nor JSON or CSV saved as UTF-8. Save it as one of these.',
    )
  }
  return /\.json$/i.test(name) || /^\s*[[{]/.test(text) ? readJson(text) : readCsv(text, target)
}

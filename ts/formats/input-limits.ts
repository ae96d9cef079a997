import { CipherloomError } from '../runtime/errors.js'

// docs/input-files.md states these limits.

export const MAX_INPUT_FILE_BYTES = 64 * 2 ** 20
export const MAX_PIXELS = 25_000_000
export const MAX_VALUES = 2 ** 24
export const MAX_INPUTS = 100_000

export function checkLimit(count: number, limit: number, message: string): void {
  if (!(count <= limit)) throw new CipherloomError('LIMIT_EXCEEDED', message)
}

export function checkFileSize(bytes: number, mostBytes = MAX_INPUT_FILE_BYTES): void {
  const limit = `${mostBytes / 2 ** 20} MiB`
  checkLimit(bytes, mostBytes, `The file is larger than ${limit}. Split it or shrink it.`)
}

export function checkPixelCount(width: number, height: number): void {
  const limit = `${MAX_PIXELS / 1e6} million`
  const message = `The image has ${width}x${height} pixels; the limit is ${limit}. Scale it down.`
  checkLimit(width * height, MAX_PIXELS, message)
}

export function checkValueCount(values: number): void {
  checkLimit(values, MAX_VALUES, `The file holds more than ${MAX_VALUES} values. Split it.`)
}

export function checkInputCount(inputs: number): void {
  checkLimit(inputs, MAX_INPUTS, `The file holds more than ${MAX_INPUTS} inputs. Split it.`)
}

import { CipherloomError, type ErrorCode } from '../runtime/errors.js'

/** A fault in a design. The message starts with the file and line, where they are known. */
export class VerilogError extends CipherloomError {
  readonly file: string | undefined
  readonly line: number | undefined

  /** @internal `place` is one `file:line` or several, as Yosys writes them. */
  constructor(code: ErrorCode, message: string, place = '') {
    const [, file, line] = /(?:^|\|)([^:|]+):([1-9]\d*)/.exec(place) ?? []
    super(code, file ? `${file}:${line}: ${message}` : message)
    this.file = file
    this.line = file ? Number(line) : undefined
  }
}

export function unsupported(message: string, place?: string): VerilogError {
  return new VerilogError('UNSUPPORTED_CIRCUIT', message, place)
}

export function unsupportedCell(type: string, place?: string): VerilogError {
  return unsupported(`The construct ${type} is not supported.`, place)
}

export function combinationalLoop(through: string, place?: string): VerilogError {
  return unsupported(`There is a combinational loop through ${through}. Add a register.`, place)
}

export function neverSettles(): VerilogError {
  return unsupported('Latches or asynchronous resets form a loop that never settles.')
}

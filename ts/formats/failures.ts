import { CipherloomError } from '../runtime/errors.js'

export function invalidFile(message: string, options?: ErrorOptions): CipherloomError {
  return new CipherloomError('INVALID_FILE', message, options)
}

/** One of our errors with the file or node that it is about in front. Any other stays as it is. */
export function located(place: string, error: unknown): unknown {
  if (!(error instanceof CipherloomError)) return error
  return new CipherloomError(error.code, `${place}: ${error.message}`, { cause: error })
}

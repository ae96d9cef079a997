import { expect } from 'vitest'
import type { ErrorCode } from '../../ts/runtime/errors.js'

/** Matches a CipherloomError in `toThrow`. */
export function failure(code: ErrorCode, message: RegExp): Error {
  return expect.objectContaining({
    name: 'CipherloomError',
    code,
    message: expect.stringMatching(message),
  })
}

import { CipherloomError } from './errors.js'

export const SEED_BYTES = 32

/** Bytes from the platform's secure generator, at most 65,536 at a time. */
export function randomBytes(length: number): Uint8Array {
  if (typeof globalThis.crypto?.getRandomValues !== 'function') {
    throw new CipherloomError(
      'UNSUPPORTED_PLATFORM',
      'This platform has no crypto.getRandomValues. Use Node 20 or later, or a current browser.',
    )
  }
  return globalThis.crypto.getRandomValues(new Uint8Array(length))
}

import { CipherloomError } from './errors.js'

export function webCrypto(): SubtleCrypto {
  if (globalThis.crypto?.subtle) return globalThis.crypto.subtle
  throw new CipherloomError(
    'UNSUPPORTED_PLATFORM',
    'Sealing and signing need crypto.subtle. Serve the page over HTTPS or from localhost.',
  )
}

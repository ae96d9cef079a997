import { base64Url } from './base64.js'
import { CipherloomError } from './errors.js'

export function webCrypto(): SubtleCrypto {
  if (globalThis.crypto?.subtle) return globalThis.crypto.subtle
  throw new CipherloomError(
    'UNSUPPORTED_PLATFORM',
    'Sealing and signing need crypto.subtle. Serve the page over HTTPS or from localhost.',
  )
}

/** The name of public bytes: their SHA-256 in base64url, with _ for a - that would start an option. */
export async function idOf(bytes: Uint8Array): Promise<string> {
  const digest = await webCrypto().digest('SHA-256', bytes as Uint8Array<ArrayBuffer>)
  return base64Url(new Uint8Array(digest)).replace(/^-/, '_')
}

/** Whether `idOf` could have given it. */
export const isId = (text: unknown): text is string =>
  typeof text === 'string' && /^[\w-]{43}$/.test(text)

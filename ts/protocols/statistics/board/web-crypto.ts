// Signatures and key agreement on P-256, from the platform.
import { base64Url, fromBase64Url } from '../../../runtime/base64.js'
import { webCrypto } from '../../../runtime/web-crypto.js'

export const SCALAR_BYTES = 32
/** The byte 4, and the two coordinates. */
export const PUBLIC_KEY_BYTES = 1 + 2 * SCALAR_BYTES
export const SIGNATURE_BYTES = 2 * SCALAR_BYTES

const CURVE = { name: 'ECDSA', namedCurve: 'P-256' }
const SIGNING = { name: 'ECDSA', hash: 'SHA-256' }

type Bytes = Uint8Array<ArrayBuffer>

export interface KeyPair {
  readonly secret: Uint8Array
  readonly publicKey: Uint8Array
}

export async function generateKeyPair(): Promise<KeyPair> {
  const subtle = webCrypto()
  const { privateKey, publicKey } = await subtle.generateKey(CURVE, true, ['sign', 'verify'])
  const { d = '' } = await subtle.exportKey('jwk', privateKey)
  return {
    secret: fromBase64Url(d) as Uint8Array,
    publicKey: new Uint8Array(await subtle.exportKey('raw', publicKey)),
  }
}

const secretKeys = new WeakMap<KeyPair, Promise<CryptoKey>>()

function importSecret(pair: KeyPair, curve: EcKeyImportParams, use: KeyUsage): Promise<CryptoKey> {
  const { secret, publicKey } = pair
  const [d, x, y] = [
    secret,
    publicKey.subarray(1, -SCALAR_BYTES),
    publicKey.subarray(-SCALAR_BYTES),
  ].map(base64Url)
  const key =
    secretKeys.get(pair) ??
    webCrypto().importKey('jwk', { kty: 'EC', crv: 'P-256', d, x, y }, curve, false, [use])
  secretKeys.set(pair, key)
  return key
}

export async function sign(pair: KeyPair, bytes: Uint8Array): Promise<Uint8Array> {
  return new Uint8Array(
    await webCrypto().sign(SIGNING, await importSecret(pair, CURVE, 'sign'), bytes as Bytes),
  )
}

/** Importing a key takes longer than a verification. */
const verifiers = new WeakMap<Uint8Array, Promise<CryptoKey | undefined>>()

/** False too if the key is no point of the curve. */
export async function verify(
  publicKey: Uint8Array,
  signature: Uint8Array,
  bytes: Uint8Array,
): Promise<boolean> {
  const subtle = webCrypto()
  const importing =
    verifiers.get(publicKey) ??
    subtle.importKey('raw', publicKey as Bytes, CURVE, false, ['verify']).catch(() => undefined)
  verifiers.set(publicKey, importing)
  const key = await importing
  return key !== undefined && subtle.verify(SIGNING, key, signature as Bytes, bytes as Bytes)
}

/** A secret that only the holders of the two keys can compute. The keys must not also sign. */
export async function agree(own: KeyPair, theirs: Uint8Array): Promise<Uint8Array | undefined> {
  const subtle = webCrypto()
  const curve = { ...CURVE, name: 'ECDH' }
  const other = await subtle
    .importKey('raw', theirs as Bytes, curve, false, [])
    .catch(() => undefined)
  if (!other) return undefined
  const key = await importSecret(own, curve, 'deriveBits')
  return new Uint8Array(
    await subtle.deriveBits({ name: 'ECDH', public: other }, key, 8 * SCALAR_BYTES),
  )
}

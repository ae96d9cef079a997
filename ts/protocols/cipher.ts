import { ByteWriter, utf8 } from '../runtime/bytes.js'
import { randomBytes } from '../runtime/random.js'
import { webCrypto } from '../runtime/web-crypto.js'

const NONCE_BYTES = 12
const TAG_BYTES = 16
/** What encryption adds to a length. */
export const CIPHER_OVERHEAD_BYTES = NONCE_BYTES + TAG_BYTES

type Bytes = Uint8Array<ArrayBuffer>

/** AES-GCM, after a random nonce. A label binds the bytes to their purpose, and isn't stored. */
export class Cipher {
  readonly #key: Promise<CryptoKey>

  constructor(key: Uint8Array) {
    this.#key = webCrypto().importKey('raw', key as Bytes, 'AES-GCM', false, ['encrypt', 'decrypt'])
  }

  async encrypt(plain: Uint8Array, label = ''): Promise<Uint8Array> {
    const nonce = randomBytes(NONCE_BYTES)
    const settings = settingsOf(nonce, label)
    const encrypted = await webCrypto().encrypt(settings, await this.#key, plain as Bytes)
    return new ByteWriter().bytes(nonce).bytes(new Uint8Array(encrypted)).finish()
  }

  /** Undefined if the key or the label is another, or the bytes were changed. */
  async decrypt(bytes: Uint8Array, label = ''): Promise<Uint8Array | undefined> {
    const settings = settingsOf(bytes.subarray(0, NONCE_BYTES), label)
    return webCrypto()
      .decrypt(settings, await this.#key, bytes.subarray(NONCE_BYTES) as Bytes)
      .then(
        (plain) => new Uint8Array(plain),
        () => undefined,
      )
  }
}

function settingsOf(nonce: Uint8Array, label: string): AesGcmParams {
  return { name: 'AES-GCM', iv: nonce as Bytes, additionalData: utf8(label) }
}

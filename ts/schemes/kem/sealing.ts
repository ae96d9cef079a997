// A message encrypted to a public key. docs/kem.md specifies the bytes.
import { invalidArgument, toBytes } from '../../runtime/arguments.js'
import { damaged, equalArrays, utf8 } from '../../runtime/bytes.js'
import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import { webCrypto } from '../../runtime/web-crypto.js'
import * as wire from '../../runtime/wire.js'
import { exactBytes } from './mechanism.js'
import type { SealingKem } from './types.js'

const KEY_LABEL = 'Cipherloom sealed message 1 '
const TAG_BYTES = 16
/** WebCrypto takes a message whole, and platforms fail from 2 GiB on. */
const MAX_MESSAGE_BYTES = 2 ** 30
/** Each key encrypts one message, so the nonce can be fixed. */
const CIPHER = { name: 'AES-GCM', iv: new Uint8Array(12) }

/** The objects of @noble/post-quantum have no name, so their lengths identify them. */
const ML_KEM = [
  { name: 'ML-KEM-512', publicKey: 800, secretKey: 1632, cipherText: 768 },
  { name: 'ML-KEM-768', publicKey: 1184, secretKey: 2400, cipherText: 1088 },
  { name: 'ML-KEM-1024', publicKey: 1568, secretKey: 3168, cipherText: 1568 },
]
type Suite = (typeof ML_KEM)[number]

/** Encrypts bytes so that only the holder of the secret key can read them. */
export async function seal(
  kem: SealingKem,
  publicKey: Uint8Array,
  message: Uint8Array,
): Promise<Uint8Array> {
  const { name, ...lengths } = identify(kem)
  const subtle = webCrypto()
  const recipient = exactBytes(publicKey, lengths.publicKey, `The public key of ${name}`)
  const source = toBytes(message, 'The message')
  if (source.length > MAX_MESSAGE_BYTES) {
    throw new CipherloomError('LIMIT_EXCEEDED', 'A sealed message holds at most 1 GiB. Split it.')
  }
  const { cipherText, sharedSecret } = withKey(`public key of ${name}`, () =>
    kem.encapsulate(recipient),
  )
  // The caller may reuse its buffer as soon as this function first waits.
  const plain = source.slice()
  try {
    const key = await deriveKey(subtle, name, cipherText, sharedSecret)
    const encrypted = new Uint8Array(await subtle.encrypt(CIPHER, key, plain))
    return wire.seal(await loadCore(), 'sealed message', utf8(name), (body) => {
      body.bytes(cipherText).block(encrypted)
    })
  } finally {
    plain.fill(0)
  }
}

/** The message that `seal` encrypted. Throws if it was changed or is for another key. */
export async function open(
  kem: SealingKem,
  secretKey: Uint8Array,
  sealed: Uint8Array,
): Promise<Uint8Array> {
  const { name, ...lengths } = identify(kem)
  const subtle = webCrypto()
  // The caller may wipe its key and reuse its buffer as soon as this function first waits.
  const received = toBytes(sealed, 'The sealed message').slice()
  const ownKey = exactBytes(secretKey, lengths.secretKey, `The secret key of ${name}`).slice()
  try {
    const { identity, body } = wire.unseal(await loadCore(), received, 'sealed message')
    if (!equalArrays(identity, utf8(name))) {
      throw new CipherloomError(
        'PARAMETER_MISMATCH',
        `The message wasn't sealed with ${name}. Open it with the mechanism that sealed it.`,
      )
    }
    const cipherText = body.view(lengths.cipherText)
    const encrypted = body.block() as Uint8Array<ArrayBuffer>
    body.end()
    const length = encrypted.length - TAG_BYTES
    if (length < 0 || length > MAX_MESSAGE_BYTES) {
      throw damaged('sealed message', 'its length is impossible')
    }
    const sharedSecret = withKey(`secret key of ${name}`, () => kem.decapsulate(cipherText, ownKey))
    const key = await deriveKey(subtle, name, cipherText, sharedSecret)
    return new Uint8Array(await subtle.decrypt(CIPHER, key, encrypted).catch(refuseMessage))
  } finally {
    ownKey.fill(0)
  }
}

function refuseMessage(cause: unknown): never {
  throw new CipherloomError(
    'DECRYPTION_FAILED',
    'The message was sealed to another key, or changed since. Check the secret key.',
    { cause },
  )
}

function identify(kem: SealingKem): Suite {
  if (typeof kem?.encapsulate === 'function' && typeof kem.decapsulate === 'function') {
    if (kem.ephemeral) {
      throw invalidArgument(
        `${kem.name} is safe for one exchange per key, so it can't seal messages. Use ML-KEM, FrodoKEM or a CCA NewHope.`,
      )
    }
    const { publicKey, secretKey, cipherText } = kem.lengths ?? {}
    if (kem.ephemeral === false && kem.name && publicKey && secretKey && cipherText) {
      return { name: kem.name, publicKey, secretKey, cipherText }
    }
    const suite = ML_KEM.find(
      (set) =>
        set.publicKey === publicKey && set.secretKey === secretKey && set.cipherText === cipherText,
    )
    if (suite) return suite
  }
  throw invalidArgument(
    'The mechanism must be the result of `await kem.load(name)`, or ML-KEM from @noble/post-quantum.',
  )
}

/** ML-KEM checks the contents of its keys, and throws plain errors. */
function withKey<Result>(subject: string, use: () => Result): Result {
  try {
    return use()
  } catch (cause) {
    if (cause instanceof CipherloomError) throw cause
    throw new CipherloomError(
      'INVALID_ARGUMENT',
      `The ${subject} is malformed. Check that it was stored whole, as binary.`,
      { cause },
    )
  }
}

/** Binds the key to the mechanism and its ciphertext, and wipes the shared secret. */
async function deriveKey(
  subtle: SubtleCrypto,
  name: string,
  cipherText: Uint8Array,
  sharedSecret: Uint8Array,
): Promise<CryptoKey> {
  try {
    const secret = await subtle.importKey('raw', sharedSecret as BufferSource, 'HKDF', false, [
      'deriveKey',
    ])
    const hkdf = { name: 'HKDF', hash: 'SHA-256', salt: cipherText, info: utf8(KEY_LABEL + name) }
    return await subtle.deriveKey(hkdf, secret, { name: CIPHER.name, length: 256 }, false, [
      'encrypt',
      'decrypt',
    ])
  } finally {
    sharedSecret.fill(0)
  }
}

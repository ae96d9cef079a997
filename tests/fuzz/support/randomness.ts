import { createCipheriv, createHash } from 'node:crypto'

/** From now on keys and ids depend only on `label`, so that a case can be repeated by itself. */
export function restartRandomness(label: string): void {
  const key = createHash('sha256').update(label).digest()
  const stream = createCipheriv('chacha20', key, new Uint8Array(16))
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength)
    bytes.set(stream.update(new Uint8Array(bytes.length)))
    return array
  }
}

restartRandomness('samples')

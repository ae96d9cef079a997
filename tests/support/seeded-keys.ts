import { createCipheriv, createHash } from 'node:crypto'
import { afterEach, beforeEach } from 'vitest'

/**
 * Gives each test of a file the same keys and encryptions on every run. CKKS's errors are random, so
 * a bound on them would otherwise fail now and then.
 */
export function seedKeysInEachTest(): void {
  const { getRandomValues } = crypto
  beforeEach(({ task }) => {
    const key = createHash('sha256').update(`${task.suite?.name} ${task.name}`)
    const stream = createCipheriv('chacha20', key.digest(), new Uint8Array(16))
    crypto.getRandomValues = (array) => {
      const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength)
      bytes.set(stream.update(new Uint8Array(bytes.length)))
      return array
    }
  })
  afterEach(() => {
    crypto.getRandomValues = getRandomValues
  })
}

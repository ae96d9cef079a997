import { expect, it } from 'vitest'
import { release } from '../../ts/server/release.js'

it('frees a buffer without waiting for the collector', () => {
  const bytes = new Uint8Array(2 ** 26)
  const before = process.memoryUsage().arrayBuffers
  release(bytes)
  expect(bytes).toHaveLength(0)
  expect(before - process.memoryUsage().arrayBuffers).toBeGreaterThan(2 ** 25)
})

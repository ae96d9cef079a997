import { spawnSync } from 'node:child_process'
import { expect, test } from 'vitest'

import { buildNative, whyNoSanitizers } from '../../../scripts/build-native.mjs'

test('the portable core is right and clean under the sanitizers', { timeout: 600_000 }, async ({
  skip,
}) => {
  const obstacle = whyNoSanitizers()
  if (obstacle && process.env.CI === 'true') throw new Error(obstacle)
  if (obstacle) skip(obstacle)
  const { status, stdout, stderr } = spawnSync(await buildNative(), { encoding: 'utf8' })
  expect(stderr).toBe('')
  expect({ status, stdout }).toEqual({ status: 0, stdout: 'All results are right.\n' })
})

// What earlier releases stored must open in this one. Each folder of samples/ is one format's, and
// never changes. CIPHERLOOM_STORE_SAMPLES=NAME adds a folder, and with `-t SCENARIO` adds only that
// scenario to one.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { listFiles } from '../../scripts/lib/files.mjs'
import { loadCore } from '../../ts/runtime/load-core.js'
import { KINDS, unseal } from '../../ts/runtime/wire.js'
import { EPHEMERAL_SCENARIOS } from './ephemeral.js'
import { hosted, searchTraffic } from './hosted.js'
import { JOINT_SCENARIOS } from './joint-keys.js'
import { ROUND_SCENARIOS } from './key-rounds.js'
import { postgres } from './postgres.js'
import { programs } from './programs.js'
import { SCHEME_SCENARIOS } from './schemes.js'
import { Shelf } from './shelf.js'

const SAMPLES = 'tests/compatibility/samples'
const scenarios = Object.entries({
  ...SCHEME_SCENARIOS,
  ...JOINT_SCENARIOS,
  ...ROUND_SCENARIOS,
  ...EPHEMERAL_SCENARIOS,
  programs,
  hosted,
  'search-traffic': searchTraffic,
  postgres,
})
const added = process.env.CIPHERLOOM_STORE_SAMPLES
const formats = new Set([
  ...(existsSync(SAMPLES) ? readdirSync(SAMPLES) : []),
  ...(added ? [added] : []),
])

describe.each([...formats])('the samples of %s', (format) => {
  test.each(scenarios)('%s', async (name, scenario) => {
    const shelf = new Shelf(join(SAMPLES, format, name))
    if (format === added) await scenario.store(shelf)
    await scenario.open(shelf)
  })
})

test('every kind of object has a sample, and every sample’s envelope opens', async () => {
  const core = await loadCore()
  const found = new Set<string>()

  for (const file of listFiles(SAMPLES).filter((each) => each.endsWith('.bin'))) {
    const bytes = readFileSync(file)
    if (bytes.subarray(0, 4).toString() !== 'LOOM') continue
    found.add(unseal(core, bytes).kind)
  }
  expect(KINDS.filter((kind) => !found.has(kind))).toEqual([])
})

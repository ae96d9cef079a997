import { expect, test } from 'vitest'
import { readManifest } from '../../../ts/protocols/inference/manifest.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { squareNetwork } from '../../support/networks.js'
import { writeModel } from '../../support/onnx-model.js'
import { runFloat } from '../../support/onnxruntime.js'
import { Random } from '../../support/random.js'
import { seedKeysInEachTest } from '../../support/seeded-keys.js'
import { NETWORKS } from './network-specs.js'
import { compileFor, distance, manifestOf, SCHEMES, withClient } from './support.js'

seedKeysInEachTest()

const core = await loadCore()
const random = new Random(31)
const samples = Array.from({ length: 8 }, () => random.floats(36))
const MODELS = {
  convolutions: writeModel(NETWORKS['a residual block of convolutions']),
  'dense layers': squareNetwork(random, [36, 6, 3]),
}

test.each(SCHEMES.flatMap((scheme) => Object.keys(MODELS).map((name) => [scheme, name])))(
  "in %s with packing: 'dense', %s take the input once and in its own order",
  async (scheme, name) => {
    const tolerance = 0.01
    const options = { range: [-1, 1], samples, tolerance, packing: 'dense' } as const
    const service = await compileFor(scheme, MODELS[name], options)
    const { inputMap } = readManifest(core, await manifestOf(service)).packed
    const slots = service.plan.degree / (scheme === 'bfv' ? 1 : 2)
    // The input repeats from each multiple of the next power of two.
    const ownOrder = Array.from({ length: slots }, (_, slot) => (slot % 64 < 36 ? slot % 64 : -1))
    expect(inputMap.map((map) => [...map])).toEqual([ownOrder])

    const reference = await runFloat(MODELS[name], service.plan.input.shape, samples.slice(0, 2))
    await withClient(service, async (client) => {
      for (const [i, expected] of reference.entries()) {
        const { output } = await client.run(samples[i])
        expect(distance(output, expected)).toBeLessThan(1.01 * tolerance)
        if (scheme === 'bfv') expect(output).toEqual(service.runInClear(samples[i]))
      }
    })
  },
)

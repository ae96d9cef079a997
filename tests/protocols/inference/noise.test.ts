import { readFileSync } from 'node:fs'
import { expect, test, vi } from 'vitest'
import { NOISE_LIMIT } from '../../../ts/analysis/bfv-noise.js'
import { loadHost } from '../../../ts/protocols/hosts.js'
import { ClientHalf, type Query } from '../../../ts/protocols/inference/client-half.js'
import { compile } from '../../../ts/protocols/inference/index.js'
import { toIntegers } from '../../../ts/protocols/inference/numbers.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { Scheme } from '../../../ts/schemes/bfv/scheme.js'
import { Random } from '../../support/random.js'
import { squareNetwork } from './support.js'

const random = new Random(6)

test.each([
  ['LoLa', readFileSync('web/models/lola.onnx'), false],
  ['a small network', squareNetwork(random, [16, 24, 4]), true],
])("the noise in %s's replies is within the plan's prediction", async (_, onnx, withBatch) => {
  const host = await loadHost((await compile(onnx, { range: [0, 1], failureBits: 40 })).toBytes())
  const client = new ClientHalf(await loadCore(), host.manifest)
  const session = host.openSession(client.generateKeys())
  const { input, packed, batch } = client.manifest
  const integers = toIntegers(
    random.floats(
      input.shape.reduce((x, y) => x * y),
      0,
      1,
    ),
    input,
    'input',
  )
  const decrypt = vi.spyOn(Scheme.prototype, 'decrypt')
  const leastBudget = (query: Query): number => {
    decrypt.mockClear()
    query.decrypt(session.respond(query.request))
    const noises = decrypt.mock.calls.map(([pair, secret], i) =>
      (decrypt.mock.contexts[i] as Scheme).measureNoise(pair, secret),
    )
    expect(noises.length).toBeGreaterThan(0)
    return Math.log2(NOISE_LIMIT / Math.max(...noises))
  }
  expect(packed.noiseBudget).toBeGreaterThanOrEqual(0)
  expect(leastBudget(client.packedQuery(integers))).toBeGreaterThan(packed.noiseBudget)
  if (withBatch) {
    if (!batch) throw new Error('The plan has no batch layout')
    const query = client.batchQuery(batch, [integers], batch.plainModuli.length - 1)
    expect(leastBudget(query)).toBeGreaterThan(batch.noiseBudget)
  }
  decrypt.mockRestore()
})

import { readFileSync } from 'node:fs'
import { afterEach, expect, test, vi } from 'vitest'
import { NOISE_LIMIT } from '../../../ts/analysis/bfv-noise.js'
import { loadHost } from '../../../ts/protocols/hosts.js'
import { ClientHalf, type Query } from '../../../ts/protocols/inference/client-half.js'
import { compile } from '../../../ts/protocols/inference/index.js'
import { type Mode, sizeOf } from '../../../ts/protocols/inference/manifest.js'
import { toIntegers } from '../../../ts/protocols/inference/numbers.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { Scheme } from '../../../ts/schemes/bfv/scheme.js'
import { type Pair, Ring } from '../../../ts/schemes/rlwe/ring.js'
import { Random } from '../../support/random.js'
import { squareNetwork } from './support.js'

afterEach(() => vi.restoreAllMocks())

const random = new Random(6)

test.each([
  ['LoLa', readFileSync('web/models/lola.onnx'), false],
  ['a small network', squareNetwork(random, [16, 24, 4]), true],
])("the noise in %s's replies is within the plan's prediction", async (_, onnx, withBatch) => {
  const host = await loadHost((await compile(onnx, { range: [0, 1], failureBits: 40 })).toBytes())
  const client = new ClientHalf(await loadCore(), host.manifest)
  const session = host.openSession(client.generateKeys())
  const { input, packed, batch } = client.manifest
  const integers = toIntegers(random.floats(sizeOf(input.shape), 0, 1), input, 'input')

  const uncut: Pair[] = []
  const { compress } = Ring.prototype
  vi.spyOn(Ring.prototype, 'compress').mockImplementation(function (this: Ring, ...given) {
    const [frame, first, count, level] = given
    const length = 2 * level * this.degree
    for (let k = 0; k < count; k++) {
      uncut.push({ level, words: frame.words(first + 4 * k * length, length).slice() })
    }
    return compress.apply(this, given)
  })
  const decrypt = vi.spyOn(Scheme.prototype, 'decrypt')

  const expectAsPlanned = (query: Query, mode: Mode): void => {
    decrypt.mockClear()
    uncut.length = 0
    query.decrypt(session.respond(query.request))
    const leastBudget = (pairs: Pair[]): number => {
      const noises = decrypt.mock.calls.map(([, secret], i) =>
        (decrypt.mock.contexts[i] as Scheme).measureNoise(pairs[i], secret),
      )
      return Math.log2(NOISE_LIMIT / Math.max(...noises))
    }
    expect(leastBudget(uncut)).toBeGreaterThan(mode.noiseBudget)
    // A reply is cut until little room is left: neither none, nor bits that could have been saved.
    const afterCutting = leastBudget(decrypt.mock.calls.map(([pair]) => pair))
    expect(afterCutting).toBeGreaterThan(0)
    expect(afterCutting).toBeLessThan(3)
  }
  expectAsPlanned(client.packedQuery(integers), packed)
  if (withBatch) {
    if (!batch) throw new Error('The plan has no batch layout')
    expectAsPlanned(client.batchQuery(batch, [integers], batch.plainModuli.length - 1), batch)
  }
})

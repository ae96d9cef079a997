import { expect, test } from 'vitest'
import { loadHost } from '../../../../ts/protocols/hosts.js'
import { connectInteractive } from '../../../../ts/protocols/inference/interactive/client.js'
import {
  readManifest,
  writeManifest,
} from '../../../../ts/protocols/inference/interactive/manifest.js'
import { buildService } from '../../../../ts/protocols/inference/interactive/service.js'
import { pointwiseAxis } from '../../../../ts/runtime/convolution.js'
import { localLinks } from '../../../../ts/runtime/link.js'
import { failure } from '../../../support/errors.js'
import { Random } from '../../../support/random.js'
import { resealed } from '../../../support/tamper.js'
import { core, NONE } from './support.js'

const step = {
  name: 'Relu',
  sources: [0],
  kind: 'narrow',
  shift: 0,
  bits: 4,
  rectifies: true,
} as const
const service = await buildService(
  {
    network: { input: { size: 2, bits: 8 }, steps: [step] },
    input: { shape: [2], range: [-100, 100], scale: 1 },
    output: { shape: [2], activation: 'none', scale: 2 },
  },
  [NONE],
)
const host = await loadHost(service.toBytes())
const terms = readManifest(core, host.manifest)

/** With `answers` false, the server says nothing. */
async function join(manifest = host.manifest) {
  const state = { links: [], answers: true }
  const client = await connectInteractive(core, manifest, async () => {
    const [near, far] = localLinks()
    state.links.push(near)
    if (state.answers) host.converse(far).catch((error) => far.close(error))
    return near
  })
  return { client, state }
}

test('runs take turns, and move what the plan says', async () => {
  const { client } = await join()
  const layers = []
  const [first, second] = await Promise.all([
    client.run([-9, 7], { onLayer: (layer) => layers.push(layer) }),
    client.run([3, 0]),
  ])
  expect([first.output, second.output]).toEqual([
    [0, 3.5],
    [1.5, 0],
  ])
  const { uploadBytes, downloadBytes } = service.plan
  expect(second.cost).toMatchObject({ uploadBytes, downloadBytes })
  expect(layers).toMatchObject(service.plan.layers)
})

test.each([
  ['slots', /only layout: 'packed'/],
  ['dense', /layout must be one of/],
])('a batch with the layout %s is refused', async (layout, message) => {
  const { client } = await join()
  await expect(client.runBatch([[0, 0]], { layout })).rejects.toThrow(
    failure('INVALID_ARGUMENT', message),
  )
})

test.each([
  [{ activation: 'tanh' }, /activation is unknown/],
  [{ scale: 0 }, /scales/],
  [{ shape: [2, ...new Array(16).fill(1)] }, /shape/],
])('a manifest whose output has %j is refused', (changes, message) => {
  const bytes = writeManifest(core, { ...terms, output: { ...terms.output, ...changes } })
  expect(() => readManifest(core, bytes)).toThrow(failure('DAMAGED_DATA', message))
})

test('an overflow changes nothing that a server or a callback sees', async () => {
  const { client, state } = await join()
  const names = []
  await expect(client.run([8, 0], { onLayer: ({ name }) => names.push(name) })).rejects.toThrow(
    failure('OVERFLOW', /samples/),
  )
  expect(names).toEqual(['Relu', 'Output'])
  const shares = []
  await expect(
    client.runBatch(
      [
        [0, 0],
        [0, 99],
        [1, 1],
      ],
      { onProgress: (share) => shares.push(share) },
    ),
  ).rejects.toThrow(failure('OVERFLOW', /^Input 1/))
  expect([shares.length, state.links.length]).toEqual([3, 1])
})

test('after any other failure it connects again, until it is closed', async () => {
  const { client, state } = await join()
  const onLayer = () => {
    throw Object.assign(new Error('mine'), { code: 'OVERFLOW' })
  }
  await expect(client.run([1, 1], { onLayer })).rejects.toThrow('mine')
  expect((await client.run([2, 4])).output).toEqual([1, 2])
  state.links[1].close()
  state.answers = false
  const pending = client.run([1, 1])
  await expect.poll(() => state.links.length).toBe(3)
  await client.close()
  await expect(pending).rejects.toThrow(failure('CLOSED', /closed/))
  expect(state.links.map((link) => link.isClosed)).toEqual([true, true, true])
})

test('a manifest that understates its traffic, or asks too much, is refused', async () => {
  const { client } = await join(writeManifest(core, { ...terms, traffic: [] }))
  await expect(client.run([0, 0])).rejects.toThrow(failure('PROTOCOL_VIOLATION', /plan/))
  const mixture = {
    rowStarts: Int32Array.of(0, 0, 0),
    columns: new Int32Array(),
    factors: new Int32Array(),
  }
  for (const [steps, reason] of [
    [new Array(2001).fill(step), /steps/],
    [[{ name: 'Concat', kind: 'mix', sources: new Array(129).fill(0), mixture }], /128 tensors/],
    [[{ ...step, bits: 49 }], /48 bits/],
  ] as const) {
    const bytes = writeManifest(core, { ...terms, network: { ...terms.network, steps } })
    expect(() => readManifest(core, bytes)).toThrow(failure('MODEL_TOO_LARGE', reason))
  }
})

test('a client that plans other layers is told so before it sends a value', async () => {
  const point = pointwiseAxis(1)
  const shape = { inputChannels: 2, outputChannels: 2, groups: 1, rows: point, columns: point }
  const steps = [
    { name: 'Gemm', sources: [0], kind: 'linear', shape, gainBits: 4, method: 'coefficients' },
  ] as const
  const other = writeManifest(core, { ...terms, network: { ...terms.network, steps } })
  await expect(join(other)).rejects.toThrow(failure('UNSUPPORTED_VERSION', /one version/))
})

test('a manifest with changed bytes reads, or gives a clear error', () => {
  const random = new Random(9)
  const codes = Array.from({ length: 300 }, () => {
    const bytes = resealed(host.manifest, (copy) =>
      copy.writeUInt8(random.int(0, 255), random.int(28, copy.length - 5)),
    )
    try {
      return readManifest(core, bytes) && 'read'
    } catch (error) {
      return error.code
    }
  })
  expect(new Set([...codes, 'MODEL_TOO_LARGE'])).toEqual(
    new Set(['read', 'DAMAGED_DATA', 'MODEL_TOO_LARGE']),
  )
})

// The two halves, joined by bytes alone.
import { expect, test } from 'vitest'
import { balancedShape, chooseRing } from '../../../ts/analysis/ring-parameters.js'
import { loadHost } from '../../../ts/protocols/hosts.js'
import { ClientHalf } from '../../../ts/protocols/inference/client-half.js'
import { compile } from '../../../ts/protocols/inference/index.js'
import { readManifest, writeManifest } from '../../../ts/protocols/inference/manifest.js'
import { toIntegers } from '../../../ts/protocols/inference/numbers.js'
import { loadCore } from '../../../ts/runtime/load-core.js'
import { failure } from '../../support/errors.js'
import { Random } from '../../support/random.js'
import { bodyOffset, resealed } from '../../support/tamper.js'
import { squareNetwork } from './support.js'

const core = await loadCore()
const random = new Random(4)
const onnx = squareNetwork(random, [20, 30, 3])
const service = await compile(onnx, { range: [0, 1] })
const host = await loadHost(service.toBytes())
const input = random.floats(20, 0, 1)

function join(server = host) {
  const client = new ClientHalf(core, server.manifest)
  const session = server.openSession(client.generateKeys())
  return {
    client,
    session,
    ask: () => client.packedQuery(toIntegers(input, client.manifest.input, 'input')),
  }
}

test("a reply's slots are uniform, apart from each output's sum", () => {
  const { client, session, ask } = join()
  const { plainModuli, outputMap } = client.manifest.packed
  const query = ask()
  // Evaluation is deterministic, so two replies to one request differ in their masks alone.
  const replies = Array.from({ length: 4 }, () => query.decrypt(session.respond(query.request)))
  for (const reply of replies) expect(client.packedOutput(reply)).toEqual(service.runInClear(input))
  const groups = [...outputMap[0]]
  expect(groups.filter((group) => group === 0).length).toBeGreaterThan(1)
  plainModuli.forEach((t, modulus) => {
    const slots = replies.map((reply) => reply[modulus][0])
    const unmasked = groups.filter((_, slot) =>
      slots.every((each) => each[slot] === slots[0][slot]),
    )
    expect(unmasked).toEqual([])
    const bins = new Array(16).fill(0)
    for (const value of slots.flat()) bins[Math.floor((16 * (value + (t - 1) / 2)) / t)]++
    const expected = (slots.length * groups.length) / 16
    // Chi-square with 15 degrees of freedom passes 80 less than once in 10^10.
    expect(bins.reduce((sum, count) => sum + (count - expected) ** 2 / expected, 0)).toBeLessThan(
      80,
    )
  })
})

test('requests have one size, and equal inputs give unrelated ones', () => {
  const { client, ask } = join()
  const [first, second] = [ask().request, ask().request]
  expect(client.packedQuery(new Float64Array(20)).request.length).toBe(first.length)
  expect(first.filter((byte, i) => byte === second[i]).length).toBeLessThan(first.length / 100)
})

test('a damaged or misplaced reply is refused before the key touches it', () => {
  const { client, session, ask } = join()
  const [query, other] = [ask(), ask()]
  const reply = session.respond(query.request)
  expect(() => query.decrypt(reply.with(500, reply[500] ^ 1))).toThrow(
    failure('DAMAGED_DATA', /checksum/),
  )
  expect(() => other.decrypt(reply)).toThrow(failure('DAMAGED_DATA', /another request/))
  const shortened = resealed(reply.subarray(0, -8), () => {})
  expect(() => query.decrypt(shortened)).toThrow(failure('DAMAGED_DATA', /ends too early/))
  expect(client.packedOutput(query.decrypt(reply))).toEqual(service.runInClear(input))
})

test('a forged reply retires the key', () => {
  const { session, ask } = join()
  const query = ask()
  const reply = session.respond(query.request)
  expect(() => query.decrypt(resealed(reply, (bytes) => bytes.fill(0, 500, 600)))).toThrow(
    failure('DECRYPTION_FAILED', /retired/),
  )
  expect(() => query.decrypt(reply)).toThrow(failure('KEY_RETIRED', /retired/))
  expect(ask).toThrow(failure('KEY_RETIRED', /retired/))
})

test('the server refuses requests for other keys or builds, and goes on', async () => {
  const { client, session, ask } = join()
  const rebuilt = await loadHost((await compile(onnx, { range: [0, 1] })).toBytes())
  const query = ask()
  expect(() => session.respond(join().ask().request)).toThrow(
    failure('KEY_MISMATCH', /different keys/),
  )
  expect(() => session.respond(join(rebuilt).ask().request)).toThrow(
    failure('PARAMETER_MISMATCH', /another build/),
  )
  const layout = bodyOffset(query.request) + 32
  for (const edit of [
    (bytes: Buffer) => bytes.fill(255, 500, 600),
    (bytes: Buffer) => bytes.writeUInt8(1, layout),
    (bytes: Buffer) => bytes.writeUInt8(200, layout),
  ]) {
    expect(() => session.respond(resealed(query.request, edit))).toThrow(
      failure('DAMAGED_DATA', /request/),
    )
  }
  const withoutKeys = writeManifest(core, { ...client.manifest, keyElements: [] })
  expect(() => host.openSession(new ClientHalf(core, withoutKeys).generateKeys())).toThrow(
    failure('KEY_MISSING', /lack/),
  )
  expect(client.packedOutput(query.decrypt(session.respond(query.request)))).toEqual(
    service.runInClear(input),
  )
})

test('a client checks the security of the parameters itself', () => {
  const manifest = readManifest(core, host.manifest)
  const weak = chooseRing(balancedShape(4096, 109, 4), [])
  expect(() => new ClientHalf(core, writeManifest(core, { ...manifest, ring: weak }))).toThrow(
    failure('INSECURE_PARAMETERS', /109-bit/),
  )
  const endless = { ...manifest, output: { ...manifest.output, shape: [2 ** 22] } }
  expect(() => new ClientHalf(core, writeManifest(core, endless))).toThrow(
    failure('DAMAGED_DATA', /do not fit/),
  )
  const greedy = { ...manifest, keyElements: Array.from({ length: 4000 }, (_, i) => 2 * i + 1) }
  expect(() => new ClientHalf(core, writeManifest(core, greedy))).toThrow(
    failure('DAMAGED_DATA', /too many/),
  )
})

test('a changed service file with a right checksum is refused clearly, or runs', async () => {
  const file = service.toBytes()
  const programStart = bodyOffset(file) + 4 + host.manifest.length
  const client = new ClientHalf(core, host.manifest)
  const keys = client.generateKeys()
  const { request } = client.packedQuery(new Float64Array(20))
  let [ran, refused] = [0, 0]
  for (let round = 0; round < 200; round++) {
    const changed = resealed(file, (bytes) => {
      bytes[programStart + random.int(0, 500)] = random.pick([0, 1, 2, 9, 64, 255])
    })
    try {
      const session = (await loadHost(changed)).openSession(keys)
      expect(session.respond(request).length).toBe(service.plan.single.downloadBytes)
      session.close()
      ran++
    } catch (error) {
      expect(error).toEqual(failure('DAMAGED_DATA', /inference service/))
      refused++
    }
  }
  expect(Math.min(ran, refused)).toBeGreaterThan(10)
})

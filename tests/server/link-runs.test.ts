import { connect } from 'cipherloom/inference'
import { afterAll, expect, it, onTestFinished } from 'vitest'
import { buildService } from '../../ts/protocols/inference/interactive/service.js'
import { pointwiseAxis } from '../../ts/runtime/convolution.js'
import { convolveByHand, linearStep, NONE } from '../protocols/inference/interactive/support.js'
import { failure } from '../support/errors.js'
import { Random } from '../support/random.js'
import { ask, eventually, startForTest, startScripted } from './links.js'
import { type Passing, startRelay } from './relay.js'

const random = new Random(9)
const axis = pointwiseAxis(1)
const shape = { inputChannels: 3, outputChannels: 4, groups: 1, rows: axis, columns: axis }
const dense = linearStep(random, shape, 2, 3, 'coefficients')
const { parameters, ...publicDense } = dense
const steps = [publicDense, { kind: 'narrow', shift: 0, bits: 5, rectifies: true }].map(
  (step, at) => ({ name: `step ${at}`, sources: [at], ...step }),
)
const net = await buildService(
  {
    network: { input: { size: 3, bits: 2 }, steps },
    input: { shape: [3], range: [-1, 1], scale: 1 },
    output: { shape: [4], activation: 'none', scale: 1 },
  },
  [parameters, NONE],
)

async function expectRightRun(client): Promise<void> {
  const input = random.ints(3, -1, 1)
  const expected = convolveByHand(dense, input).map((value) => Math.max(0, value))
  expect((await client.run(input)).output).toEqual(expected)
}

const { server, url, open, onError } = await startScripted({ services: { net } })
const relay = await startRelay(`${url}/net`)
const [probe, bystander] = [await open(), await connect(`${url}/net`)]
afterAll(async () => {
  relay.close()
  await server.close()
})

const frames: { direction: string; index: number; length: number }[] = []
relay.tamper = ({ direction, index, packet, pass }) => {
  frames.push({ direction, index, length: packet.length })
  pass(packet)
}
const client = await relay.connect()
await expectRightRun(client)
await client.close()
await expectRightRun(bystander)

// The frames of a connection's setup and first run. Of gates' rounds of one size, the first will do.
const stages = frames.filter(
  ({ direction, length }, at) =>
    at >= frames.length - 3 ||
    at === frames.findIndex((other) => other.direction === direction && other.length === length),
)

const flipped = (packet: Buffer, at: number) => packet.with(at, packet[at] ^ 1)
const MALFORMED = [
  (packet: Buffer) => packet.subarray(0, -1),
  (packet: Buffer) => flipped(packet, random.int(1, packet.length - 1)),
  (packet: Buffer) => Buffer.concat([packet, Uint8Array.of(0)]),
  (packet: Buffer) => packet.subarray(0, 1),
]

it.each([
  ['a dropped connection', ({ drop }: Passing) => drop(), /^NETWORK_ERROR: .*Run it again/],
  [
    'a malformed frame',
    ({ pass, packet, index }: Passing) => pass(MALFORMED[index % MALFORMED.length](packet)),
    /^(DAMAGED_DATA|UNSUPPORTED_VERSION): /,
  ],
])('%s at any stage ends that run alone, and frees its memory', async (_, harm, expected) => {
  expect(stages.length).toBeGreaterThan(10)
  await eventually(async () => expect((await ask(probe, 'measure')).links).toBe(2))
  const before = await ask(probe, 'measure')
  for (const [at, stage] of stages.entries()) {
    relay.tamper = (passing) => {
      const isStage = passing.direction === stage.direction && passing.index === stage.index
      if (isStage) harm(passing)
      else passing.pass(passing.packet)
    }
    const [outcome] = await Promise.all([
      relay
        .connect()
        .then(expectRightRun)
        .catch((error) => `${error.code}: ${error.message}`),
      at % 4 === 0 && expectRightRun(bystander),
    ])
    expect(outcome, JSON.stringify(stage)).toMatch(expected)
  }
  await eventually(async () => {
    const { links, coreBytes } = await ask(probe, 'measure')
    expect(links).toBe(2)
    expect(coreBytes).toBeLessThanOrEqual(before.coreBytes)
  })
  await expectRightRun(bystander)
  expect(onError).not.toHaveBeenCalled()
})

it('a client runs again after a drop, and after the server closes its idle link', async () => {
  const { url } = await startForTest({ services: { net }, limits: { linkIdleMs: 1000 } })
  const relay = await startRelay(`${url}/net`)
  onTestFinished(relay.close)
  const [client, passAll] = [await relay.connect(), relay.tamper]
  const onNextFrame = (harm: (passing: Passing) => void) => {
    relay.tamper = (passing) => {
      relay.tamper = passAll
      harm(passing)
    }
  }
  onNextFrame(({ drop }) => drop())
  await expect(client.run([0, 0, 0])).rejects.toThrow(failure('NETWORK_ERROR', /Run it again/))
  await expectRightRun(client)
  await eventually(() => expect(relay.open()).toBe(0))
  await expectRightRun(client)
  expect(relay.links).toBe(3)

  // The server closes the link while the run's first frame is on its way.
  relay.tamper = (passing) => (relay.links === 3 ? undefined : passAll(passing))
  await expectRightRun(client)
  expect(relay.links).toBe(4)
  await client.close()
})

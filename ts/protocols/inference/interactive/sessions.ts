// The two ends of a connection: keys and base transfers once, and then any number of runs.
import { ByteReader, ByteWriter, equalArrays } from '../../../runtime/bytes.js'
import type { Core } from '../../../runtime/core.js'
import { CipherloomError } from '../../../runtime/errors.js'
import { unseal } from '../../../runtime/wire.js'
import { Ring } from '../../../schemes/rlwe/ring.js'
import { Secret } from '../../../schemes/rlwe/secret.js'
import { ciphertextBytes } from '../../../schemes/rlwe/sizes.js'
import { keySetBytes, SwitchingKeys } from '../../../schemes/rlwe/switching-keys.js'
import { offerBaseSeeds, takeBaseSeeds } from '../../../schemes/two-party/base-transfers.js'
import type { Line } from '../../../schemes/two-party/line.js'
import { Party } from '../../../schemes/two-party/party.js'
import { Transfers } from '../../../schemes/two-party/transfers.js'
import { downloadBytesOf, uploadBytesOf } from './linear/cost.js'
import type { RingKeys } from './linear/method.js'
import type { Parameters } from './network.js'
import { runNetwork, type Side } from './run.js'
import { fingerprintOf, type RingUse, type Schedule } from './schedule.js'

const START = Uint8Array.of(1)

const keyBytesOf = ({ parameters, keyElements }: RingUse): number =>
  ciphertextBytes(parameters, parameters.primes.length, true) +
  keySetBytes(parameters, keyElements.length)

export class ClientSession {
  private constructor(
    private readonly schedule: Schedule,
    private readonly secrets: readonly Secret[],
    private readonly transfers: Transfers,
  ) {}

  static async open(core: Core, schedule: Schedule, line: Line): Promise<ClientSession> {
    const secrets = schedule.rings.map(({ parameters }) =>
      Secret.generate(new Ring(core, parameters)),
    )
    try {
      await line.send(fingerprintOf(core, schedule))
      for (const [at, secret] of secrets.entries()) {
        const switching = SwitchingKeys.generate(secret, schedule.rings[at].keyElements)
        await line.send(
          new ByteWriter()
            .bytes(secret.ring.pack(secret.generatePublicKey()))
            .bytes(switching.toBytes())
            .finish(),
        )
      }
      const seeds = await takeBaseSeeds(line, secrets[0])
      return new ClientSession(schedule, secrets, new Transfers(core, line, 'client', seeds))
    } catch (error) {
      for (const secret of secrets) secret.wipe()
      throw error
    }
  }

  /** The input is whole numbers in the network's format. An overflow has no output. */
  async run(
    input: Float64Array,
    afterStep?: Side['afterStep'],
  ): Promise<{ output: Float64Array | undefined; serverMs: number }> {
    const { line } = this.transfers
    const party = new Party(this.transfers)
    await line.send(START)
    const side: Side = {
      party,
      afterStep,
      boundAt: () => 0,
      linear: async (_, { plan, ring }, share) => {
        await line.send(plan.encrypt(share, this.secrets[ring]))
        const reply = await line.receive(downloadBytesOf(plan))
        return plan.decrypt(new ByteReader(reply, 'reply'), this.secrets[ring])
      },
    }
    const output = await party.reveal(await runNetwork(this.schedule, side, party.math.of(input)))
    const serverMs = new ByteReader(await line.receive(8), 'reply').f64()
    return {
      output: output instanceof Float64Array ? output : undefined,
      serverMs: serverMs >= 0 && Number.isFinite(serverMs) ? serverMs : 0,
    }
  }

  wipe(): void {
    for (const secret of this.secrets) secret.wipe()
    this.transfers.wipe()
  }
}

interface ServerHooks {
  onRun?(isRunning: boolean): void
  afterStep?: Side['afterStep']
}

/** Answers runs until the line fails or closes, and then frees all that it held. */
export async function serve(
  core: Core,
  schedule: Schedule,
  parameters: readonly Parameters[],
  line: Line,
  hooks: ServerHooks = {},
): Promise<never> {
  const keys: RingKeys[] = []
  let transfers: Transfers | undefined
  try {
    const fingerprint = fingerprintOf(core, schedule)
    if (!equalArrays(await line.receive(fingerprint.length), fingerprint)) {
      throw new CipherloomError(
        'UNSUPPORTED_VERSION',
        'The client and the server plan the layers differently. Use one version of Cipherloom on both sides.',
      )
    }
    for (const use of schedule.rings)
      keys.push(readKeys(core, use, await line.receive(keyBytesOf(use))))
    transfers = new Transfers(
      core,
      line,
      'server',
      await offerBaseSeeds(line, keys[0].ring, keys[0].publicKey),
    )
    for (;;) {
      await line.receive(START.length)
      hooks.onRun?.(true)
      const started = performance.now() - line.meter.waitedMs
      const party = new Party(transfers)
      const side: Side = {
        party,
        afterStep: hooks.afterStep,
        boundAt: (step) => parameters[step].biases[0],
        async linear(step, { plan, ring }, own) {
          const { weights, biases } = parameters[step]
          const request = new ByteReader(await line.receive(uploadBytesOf(plan)), 'request')
          const { reply, share } = plan.respond(request, own, weights, keys[ring])
          await line.send(reply)
          return party.math.add(share, party.math.of(biases), plan.flooded.plainModulus)
        },
      }
      await party.reveal(await runNetwork(schedule, side, new BigInt64Array(schedule.input.size)))
      await line.send(
        new ByteWriter().f64(performance.now() - line.meter.waitedMs - started).finish(),
      )
      hooks.onRun?.(false)
    }
  } finally {
    transfers?.wipe()
    for (const { switching } of keys) switching.evict()
  }
}

function readKeys(core: Core, { parameters, keyElements }: RingUse, bytes: Uint8Array): RingKeys {
  const ring = new Ring(core, parameters)
  const body: ByteReader = new ByteReader(bytes, 'keys')
  const publicKey = ring.unpack(body, ring.topLevel, true)
  const rest = body.view(keySetBytes(parameters, keyElements.length))
  const switching = SwitchingKeys.read(ring, unseal(core, rest, 'evaluation keys'))
  body.expect(
    keyElements.every((element) => switching.get(element)),
    'a rotation key is missing',
  )
  return { ring, publicKey, switching }
}

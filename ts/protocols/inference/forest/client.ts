import { invalidArgument } from '../../../runtime/arguments.js'
import type { Core } from '../../../runtime/core.js'
import { randomBytes } from '../../../runtime/random.js'
import type { Channel } from '../../../runtime/transport.js'
import { keyElementsOf, SelectorScheme } from '../../../schemes/gsw/selector-scheme.js'
import { ClientKeys } from '../../evaluation/client-keys.js'
import { emptyTally, exchange, type Tally, timed } from '../../evaluation/connection.js'
import { ID_BYTES, readReply, writeRequest } from '../../evaluation/messages.js'
import { writeKeys } from '../../evaluation/selector-messages.js'
import type { ConnectOptions } from '../../evaluation/types.js'
import { checkBatch, checkRunOptions } from '../call-options.js'
import { checkInput } from '../numbers.js'
import type { Answer, Client } from '../types.js'
import { answerOf } from './answer.js'
import { bitsOf } from './codes.js'
import { readForestManifest } from './manifest.js'
import { forestPlanOf, inputOf } from './plan.js'

export async function connectForest(
  core: Core,
  channel: Channel,
  options: ConnectOptions = {},
): Promise<Client> {
  const manifest = readForestManifest(core, channel.manifest)
  const scheme = new SelectorScheme(core, manifest.selectors)
  const keys = new ClientKeys(channel, options)
  const secret = keys.secretFor(scheme.ring)
  const plan = forestPlanOf(manifest)
  // Apart from the plan, which the caller may change.
  const features = inputOf(manifest)
  const check = (input: unknown, name: string): Float64Array => checkInput(input, features, name)

  const encrypt = (input: Float64Array, requestId: Uint8Array): Uint8Array => {
    const bits = bitsOf(manifest.codings, input)
    const query = scheme.encryptBits(bits, secret.forRequests())
    bits.fill(0)
    return writeRequest(core, manifest, [secret.id, requestId, query])
  }
  const decrypt = (reply: Uint8Array, requestId: Uint8Array): Answer => {
    keys.checkOpen()
    // The whole reply is checked before the secret key touches any of it.
    const body = readReply(core, manifest, requestId, reply)
    const pair = scheme.readReply(body)
    body.end()
    return answerOf(manifest, scheme.bfv.decrypt(pair, secret))
  }
  /** Gives a function that decrypts the reply. */
  const ask = async (
    input: Float64Array,
    cost: Tally,
    signal?: AbortSignal,
  ): Promise<() => Answer> => {
    keys.checkOpen()
    const requestId = randomBytes(ID_BYTES)
    const request = timed(cost, 'encryptMs', () => encrypt(input, requestId))
    const reply = await exchange(channel, request, plan.downloadBytes, cost, signal)
    return () => timed(cost, 'decryptMs', () => decrypt(reply, requestId))
  }

  return {
    plan,
    setupCost: await keys.upload(keyElementsOf(manifest.selectors), (switching) =>
      writeKeys(manifest, switching),
    ),
    async run(input, call = {}) {
      checkRunOptions(call)
      const cost = emptyTally()
      const open = await ask(check(input, 'input'), cost, call.signal)
      return { ...open(), cost }
    },
    async runBatch(inputs, call = {}) {
      const checked = checkBatch(inputs, call, check)
      if (call.layout === 'slots')
        throw invalidArgument("Trees have no layout: 'slots'. Leave the option out.")
      const cost = emptyTally()
      const replies: (() => Answer)[] = []
      for (const input of checked) {
        replies.push(await ask(input, cost, call.signal))
        call.onProgress?.(replies.length / checked.length)
      }
      // Only now, or the requests that stop coming would tell the server which reply failed.
      const answers = replies.map((open) => open())
      const classes = manifest.classes && {
        labels: answers.flatMap(({ label }) => label ?? []),
        probabilities: answers.map(({ probabilities = [] }) => probabilities),
      }
      return { outputs: answers.map(({ output }) => output), ...classes, cost }
    },
    toBytes: () => keys.toBytes(),
    close: () => keys.close(),
  }
}

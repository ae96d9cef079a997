import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import type { Channel } from '../../runtime/transport.js'
import {
  clientClosed,
  emptyTally,
  exchange,
  reachService,
  setUp,
  timed,
} from '../evaluation/connection.js'
import type { ConnectOptions } from '../evaluation/types.js'
import { LookupClientHalf } from './client-half.js'
import { planOf, readManifest } from './manifest.js'
import { isText, notText } from './row-coding.js'
import { MOST_BUCKET_BYTES } from './shape.js'
import type { Client } from './types.js'

/** Derives the parameters, makes keys and uploads the public ones, once. */
export async function connect(url: string | URL, options: ConnectOptions = {}): Promise<Client> {
  return clientOn(await reachService(url, options))
}

export async function clientOn(channel: Channel): Promise<Client> {
  const core = await loadCore()
  const manifest = readManifest(core, channel.manifest)
  const plan = planOf(manifest)
  const half = new LookupClientHalf(core, manifest)
  const setupCost = await setUp(
    channel,
    () => half.generateKeys(),
    () => half.wipe(),
  )

  let isClosed = false
  const checkOpen = (): void => {
    if (isClosed) throw clientClosed()
  }
  return {
    plan,
    setupCost,
    async run(key) {
      checkOpen()
      checkKey(key)
      const cost = emptyTally()
      const { request, read } = timed(cost, 'encryptMs', () => half.query(key))
      const reply = await exchange(channel, request, plan.downloadBytes, cost)
      checkOpen()
      return { output: timed(cost, 'decryptMs', () => read(reply)), cost }
    },
    async close() {
      isClosed = true
      half.wipe()
      await channel.close()
    },
  }
}

function checkKey(key: unknown): void {
  if (!isText(key)) throw notText(key, 'The key')
  if (key.length <= MOST_BUCKET_BYTES) return
  throw new CipherloomError('LIMIT_EXCEEDED', 'The key is longer than any row can be. Shorten it.')
}

import { CipherloomError } from '../../runtime/errors.js'
import { loadCore } from '../../runtime/load-core.js'
import type { Channel } from '../../runtime/transport.js'
import { emptyTally, reachService, timed } from '../evaluation/connection.js'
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
  const { keyBytes, downloadBytes } = plan
  const half = new LookupClientHalf(core, manifest)
  const setup = emptyTally()
  try {
    const keys = timed(setup, 'encryptMs', () => half.generateKeys())
    const started = performance.now()
    await channel.uploadKeys(keys)
    setup.networkMs = performance.now() - started
  } catch (error) {
    half.wipe()
    throw error
  }

  let isClosed = false
  const checkOpen = (): void => {
    if (isClosed) throw new CipherloomError('CLOSED', 'This client is closed. Connect again.')
  }
  return {
    plan,
    setupCost: { keyBytes, generateMs: setup.encryptMs, uploadMs: setup.networkMs },
    async run(key) {
      checkOpen()
      checkKey(key)
      const cost = emptyTally()
      const { request, read } = timed(cost, 'encryptMs', () => half.query(key))
      const sent = performance.now()
      const { reply, serverMs } = await channel.exchange(request, downloadBytes)
      cost.uploadBytes = request.length
      cost.downloadBytes = reply.length
      cost.serverMs = serverMs
      cost.networkMs = Math.max(0, performance.now() - sent - serverMs)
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

// What servers and workers share in Redis. BullMQ's jobs are JSON, so bytes lie in keys beside them.
import type { Redis, RedisOptions } from 'ioredis'
import { CipherloomError } from '../../runtime/errors.js'
import type { Job } from '../compute/tasks.js'
import type { Monitor, Refusal } from '../monitor.js'
import { importQueue } from '../peers.js'
import { digestOf } from '../tokens.js'

export type JobData = Omit<Job, 'request'>
export type Outcome = { readonly computeMs: number } | { readonly refusal: Refusal }

export const PREFIX = 'cipherloom'
const COMMAND_MS = 20_000

/** Each build of a service has its own queue, so a job reaches only workers with the same file. */
export const queueName = (service: string, file: Uint8Array): string =>
  `${service}.${digestOf(file).slice(0, 16)}`

export const keysOf = (job: string): Record<'request' | 'reply' | 'outcome', string> => ({
  request: `${PREFIX}-bytes:${job}:request`,
  reply: `${PREFIX}-bytes:${job}:reply`,
  outcome: `${PREFIX}-bytes:${job}:outcome`,
})

export const bufferOf = ({ buffer, byteOffset, length }: Uint8Array): Buffer =>
  Buffer.from(buffer, byteOffset, length)

export interface Connections {
  readonly bullmq: typeof import('bullmq')
  /** Its commands fail at once while Redis is away. */
  readonly hasty: Redis
  /** Its commands wait for Redis to come back, as BullMQ needs for its listeners and workers. */
  readonly patient: Redis
  /** Reports one error for each outage. */
  onError(error: Error): void
  close(): void
}

export async function connectRedis(url: string, monitor: Monitor): Promise<Connections> {
  const [bullmq, { Redis }] = await importQueue()
  let lastError: Error | undefined
  const onError = (error: Error): void => {
    if (!lastError && isOpen) monitor.fault(error)
    lastError = error
  }
  const connect = (options: RedisOptions): Redis =>
    new Redis(url, { retryStrategy: (tries) => Math.min(100 * tries, 1000), ...options })
      .on('error', onError)
      .on('ready', () => {
        lastError = undefined
      })
  let isOpen = false
  const hasty = connect({
    lazyConnect: true,
    enableOfflineQueue: false,
    maxRetriesPerRequest: 0,
    commandTimeout: COMMAND_MS,
  })
  try {
    await hasty.connect()
  } catch (cause) {
    hasty.disconnect()
    const { message, code } = (lastError ?? cause) as NodeJS.ErrnoException
    const reason = `Cannot use Redis (${message || code}). Check the queue's address.`
    throw new CipherloomError('NETWORK_ERROR', reason)
  }
  isOpen = true
  hasty.on('reconnecting', () => onError(new Error('The connection to Redis was lost')))
  const patient = connect({ maxRetriesPerRequest: null })
  // BullMQ makes more connections from this one. They must report and end as it does.
  const copies: Redis[] = []
  patient.duplicate = ((options?: RedisOptions): Redis => {
    copies.push(connect({ maxRetriesPerRequest: null, ...options }))
    return copies[copies.length - 1]
  }) as Redis['duplicate']
  const close = (): void => {
    for (const connection of [hasty, patient, ...copies]) connection.disconnect()
  }
  return { bullmq, hasty, patient, onError, close }
}

// The refusals that routes, links, queues, workers and the store have in common.
import { CipherloomError } from '../runtime/errors.js'
import type { Owner } from './storage/owner.js'

export function notFound(what: string): never {
  throw new CipherloomError('NOT_FOUND', `This server has no such ${what}.`)
}

export function ownerGone({ kind }: Owner): never {
  if (kind !== 'session') notFound(kind)
  const message = 'The server no longer has this session. Upload the keys again.'
  throw new CipherloomError('SESSION_EXPIRED', message)
}

export function shuttingDown(): CipherloomError {
  return new CipherloomError('SERVER_BUSY', 'The server is shutting down. Try again shortly.')
}

export function queueFull(): CipherloomError {
  return new CipherloomError('SERVER_BUSY', "The server's queue is full. Try again shortly.")
}

export function waitedTooLong(): CipherloomError {
  return new CipherloomError('SERVER_BUSY', 'No worker became free in time. Try again shortly.')
}

export function hungUp(): CipherloomError {
  return new CipherloomError('NETWORK_ERROR', 'The client hung up before its turn.')
}

export function computedTooLong(ms: number): CipherloomError {
  const message = `The server stopped the request after ${ms / 1000} s. Ask for less, or have its operator raise limits.computeMs.`
  return new CipherloomError('TIMED_OUT', message)
}

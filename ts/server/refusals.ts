// The refusals that routes, links, workers and the store have in common.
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

import { randomBytes } from 'node:crypto'

/** One client's keys for one service. */
export interface SessionName {
  readonly service: string
  readonly id: string
}

/** Knowing the id is all it takes to use or end a session, so it must be unguessable. */
export function newSessionName(service: string): SessionName {
  return { service, id: randomBytes(24).toString('base64url') }
}

export function cacheKey({ service, id }: SessionName): string {
  return `${service}/${id}`
}

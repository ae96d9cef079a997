// The quotas. Writes for different owners may pass a total together, each by its own size.
import { CipherloomError } from '../../runtime/errors.js'
import type { ServerLimits } from '../limits.js'
import type { Query } from './database.js'
import type { Owner } from './owner.js'

/** Each row counts for this much besides its bytes, so that tiny ones aren't free. */
export const ROW_BYTES = 256
/** Writes add up all owners, so these two bound their number. Mailboxes and collections have large keys. */
export const LEAST_STUDY_BYTES = 2 ** 16
const MOST_SESSIONS = 20_000
const MOST_ITEMS = 10_000
/** Of `dataBytes`. An empty mailbox takes any one mail. */
const MAILBOX_SHARE = 1 / 8

/** New owners get only half of the room, so that those under way can go on. */
export async function checkRoom(
  query: Query,
  limits: ServerLimits,
  { client, bytes, isNew }: { client: string; bytes: number; isNew: boolean },
): Promise<void> {
  const [[all, own]] = await query<[number, number]>(
    `SELECT coalesce(sum(held), 0), coalesce(sum(CASE WHEN client = ? THEN held END), 0)
    FROM cipherloom_owners WHERE kind IN ('study', 'mailbox', 'collection')`,
    client,
  )
  if (all + bytes > limits.dataBytes / (isNew ? 2 : 1))
    throw full("The server's storage is full. Its operator can raise limits.dataBytes.")
  if (own + bytes > limits.clientDataBytes) {
    throw full(
      "One client's share of the server's storage is full. Delete something, or have the operator raise limits.clientDataBytes.",
    )
  }
}

export function checkOwnersRoom(
  kind: Owner['kind'],
  { dataBytes }: ServerLimits,
  { items, held }: { items: number; held: number },
): void {
  if (kind === 'collection' && items > MOST_ITEMS)
    throw full(`The collection is full, with ${MOST_ITEMS} documents. Create another.`)
  if (kind === 'mailbox' && (items > MOST_ITEMS || (items > 1 && held > MAILBOX_SHARE * dataBytes)))
    throw full('The mailbox is full. Send again once its recipient has fetched the mail.')
}

/** Drops the least recently used sessions. Keys larger than the whole room displace all others. */
export async function makeRoomForKeys(
  query: Query,
  { storedKeyBytes }: ServerLimits,
  bytes: number,
): Promise<void> {
  await query(
    `DELETE FROM cipherloom_owners WHERE name IN (
      SELECT name FROM (
        SELECT name, sum(held) OVER newest AS total, count(*) OVER newest AS place
        FROM cipherloom_owners WHERE kind = 'session'
        WINDOW newest AS (ORDER BY used DESC, name)
      ) AS sessions WHERE total > ? OR place >= ${MOST_SESSIONS}
    )`,
    storedKeyBytes - bytes,
  )
}

const full = (message: string): CipherloomError => new CipherloomError('LIMIT_EXCEEDED', message)

import { CipherloomError } from '../runtime/errors.js'
import type { Database } from './database.js'
import { AT_PLACE, type Place, Registry } from './registry.js'

const MOST_MAILS = 10_000
/** Of the database's room. An empty mailbox takes any one mail. */
const MAILBOX_SHARE = 1 / 8

export class MailStore extends Registry {
  constructor(database: Database) {
    super(database, 'mailboxes')
  }

  /** A mail keeps the manifest that it was scored under, so it opens after the filter is replaced. */
  add(
    { service, address }: Place,
    id: string,
    manifest: { id: string; bytes: Uint8Array },
    bytes: Uint8Array,
  ): void {
    const { database } = this
    const [[mails, held]] = database.rows<[number, number]>(
      `SELECT count(*), total(length(bytes)) FROM mails WHERE ${AT_PLACE}`,
      service,
      address,
    )
    if (
      mails >= MOST_MAILS ||
      (mails > 0 && held + bytes.length > MAILBOX_SHARE * database.mostBytes)
    )
      throw new CipherloomError(
        'LIMIT_EXCEEDED',
        'The mailbox is full. Send again once its recipient has fetched the mail.',
      )
    database.checkRoom(bytes, 'under way')

    database.change('INSERT OR IGNORE INTO manifests VALUES (?, ?)', manifest.id, manifest.bytes)
    const insert =
      'INSERT OR IGNORE INTO mails (service, address, id, received, manifest, bytes) VALUES (?, ?, ?, ?, ?, ?)'
    database.change(insert, service, address, id, Date.now(), manifest.id, bytes)
  }

  /** Oldest first. */
  list({ service, address }: Place): { id: string; manifest: string; bytes: number }[] {
    return this.database
      .rows<[string, string, number]>(
        `SELECT id, manifest, length(bytes) FROM mails WHERE ${AT_PLACE} ORDER BY number`,
        service,
        address,
      )
      .map(([id, manifest, bytes]) => ({ id, manifest, bytes }))
  }

  mail({ service, address }: Place, id: string): Uint8Array | undefined {
    return this.database.blob(
      `SELECT bytes FROM mails WHERE ${AT_PLACE} AND id = ?`,
      service,
      address,
      id,
    )
  }

  remove({ service, address }: Place, id: string): void {
    this.database.change(`DELETE FROM mails WHERE ${AT_PLACE} AND id = ?`, service, address, id)
  }

  manifest(id: string): Uint8Array | undefined {
    return this.database.blob('SELECT bytes FROM manifests WHERE id = ?', id)
  }
}

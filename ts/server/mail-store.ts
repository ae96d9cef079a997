import { CipherloomError } from '../runtime/errors.js'
import type { Database } from './database.js'

export interface Mailbox {
  readonly service: string
  readonly address: string
}

const MOST_MAILS = 10_000
const IN_MAILBOX = 'service = ? AND address = ?'

export class MailStore {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  register({ service, address }: Mailbox, registration: Uint8Array): void {
    if (this.registration({ service, address })) return
    this.#database.checkRoom(registration, 'new')
    this.#database.change(
      'INSERT INTO mailboxes VALUES (?, ?, ?, ?)',
      service,
      address,
      Date.now(),
      registration,
    )
  }

  registration({ service, address }: Mailbox): Uint8Array<ArrayBuffer> | undefined {
    return this.#database.blob(
      `SELECT registration FROM mailboxes WHERE ${IN_MAILBOX}`,
      service,
      address,
    )
  }

  /** A mail keeps the manifest that it was scored under, so it opens after the filter is replaced. */
  add(
    { service, address }: Mailbox,
    id: string,
    manifest: { id: string; bytes: Uint8Array },
    bytes: Uint8Array,
  ): void {
    const database = this.#database
    const [[count]] = database.rows<[number]>(
      `SELECT count(*) FROM mails WHERE ${IN_MAILBOX}`,
      service,
      address,
    )
    if (count >= MOST_MAILS)
      throw new CipherloomError('LIMIT_EXCEEDED', `The mailbox is full, with ${MOST_MAILS} mails.`)
    database.checkRoom(bytes, 'under way')

    database.change('INSERT OR IGNORE INTO manifests VALUES (?, ?)', manifest.id, manifest.bytes)
    const insert =
      'INSERT OR IGNORE INTO mails (service, address, id, received, manifest, bytes) VALUES (?, ?, ?, ?, ?, ?)'
    database.change(insert, service, address, id, Date.now(), manifest.id, bytes)
  }

  /** Oldest first. */
  list({ service, address }: Mailbox): { id: string; manifest: string }[] {
    return this.#database
      .rows<[string, string]>(
        `SELECT id, manifest FROM mails WHERE ${IN_MAILBOX} ORDER BY number`,
        service,
        address,
      )
      .map(([id, manifest]) => ({ id, manifest }))
  }

  mail({ service, address }: Mailbox, id: string): Uint8Array | undefined {
    return this.#database.blob(
      `SELECT bytes FROM mails WHERE ${IN_MAILBOX} AND id = ?`,
      service,
      address,
      id,
    )
  }

  remove({ service, address }: Mailbox, id: string): void {
    this.#database.change(`DELETE FROM mails WHERE ${IN_MAILBOX} AND id = ?`, service, address, id)
  }

  manifest(id: string): Uint8Array | undefined {
    return this.#database.blob('SELECT bytes FROM manifests WHERE id = ?', id)
  }
}

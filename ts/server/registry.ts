import type { Database } from './database.js'

/** A mailbox or a collection. Its address is a hash that commits to its keys. */
export interface Place {
  readonly service: string
  readonly address: string
}

export const AT_PLACE = 'service = ? AND address = ?'

/** The registrations of a store whose contents belong to their owners. */
export class Registry {
  protected readonly database: Database
  readonly #table: string

  constructor(database: Database, table: 'mailboxes' | 'collections') {
    this.database = database
    this.#table = table
  }

  register({ service, address }: Place, registration: Uint8Array): void {
    if (this.has({ service, address })) return
    this.database.checkRoom(registration, 'new')
    const insert = `INSERT INTO ${this.#table} VALUES (?, ?, ?, ?)`
    this.database.change(insert, service, address, Date.now(), registration)
  }

  has(place: Place): boolean {
    return this.count(this.#table, place) > 0
  }

  registration({ service, address }: Place): Uint8Array<ArrayBuffer> | undefined {
    const query = `SELECT registration FROM ${this.#table} WHERE ${AT_PLACE}`
    return this.database.blob(query, service, address)
  }

  protected count(table: string, { service, address }: Place): number {
    const query = `SELECT count(*) FROM ${table} WHERE ${AT_PLACE}`
    return this.database.rows<[number]>(query, service, address)[0][0]
  }
}

import type { Database } from './database.js'

export class StudyStore {
  readonly #database: Database

  constructor(database: Database) {
    this.#database = database
  }

  addStudy(id: string, record: Uint8Array): void {
    this.#database.checkRoom(record, 'new')
    this.#database.change('INSERT OR IGNORE INTO studies VALUES (?, ?, ?)', id, Date.now(), record)
  }

  record(id: string): Uint8Array | undefined {
    return this.#database.blob('SELECT record FROM studies WHERE id = ?', id)
  }

  /** False if the slot is taken. */
  addMessage(id: string, slot: string, bytes: Uint8Array): boolean {
    this.#database.checkRoom(bytes, 'under way')
    return this.#database.change(
      'INSERT OR IGNORE INTO study_messages (study, slot, bytes) VALUES (?, ?, ?)',
      id,
      slot,
      bytes,
    )
  }

  message(id: string, slot: string): Uint8Array | undefined {
    return this.#database.blob(
      'SELECT bytes FROM study_messages WHERE study = ? AND slot = ?',
      id,
      slot,
    )
  }

  /** In the order of their arrival. */
  slots(id: string, skipped: number): string[] {
    const query =
      'SELECT slot FROM study_messages WHERE study = ? ORDER BY number LIMIT -1 OFFSET ?'
    return this.#database.rows<[string]>(query, id, skipped).flat()
  }
}

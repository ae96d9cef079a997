import { base64Url } from '../runtime/base64.js'
import { CipherloomError } from '../runtime/errors.js'
import type { StoredDocument } from '../runtime/service.js'
import type { Database } from './database.js'
import { AT_PLACE, type Place, Registry } from './registry.js'
import { notFound } from './replies.js'

const MOST_DOCUMENTS = 10_000
const ONE = `${AT_PLACE} AND id = ?`

export class CollectionStore extends Registry {
  constructor(database: Database) {
    super(database, 'collections')
  }

  /** A document that is sent again, because its receipt was lost, is kept once. */
  add(place: Place, id: string, { body, tag, parts }: StoredDocument): void {
    const { database } = this
    const name = [place.service, place.address, id]
    database.transaction(() => {
      // It may have been deleted during the upload.
      if (!this.has(place)) notFound('collection')
      if (this.bodyLength(place, id) !== undefined) return
      if (this.count('documents', place) >= MOST_DOCUMENTS) {
        const message = `The collection is full, with ${MOST_DOCUMENTS} documents. Create another.`
        throw new CipherloomError('LIMIT_EXCEEDED', message)
      }
      const length = parts.reduce((sum, part) => sum + part.length, body.length)
      database.checkRoom({ length }, 'under way')
      const [[number]] = database.rows<[number]>(
        'INSERT INTO documents (service, address, id, parts, tag, body) VALUES (?, ?, ?, ?, ?, ?) RETURNING number',
        ...name,
        parts.length,
        base64Url(tag),
        body,
      )
      for (const [position, part] of parts.entries())
        database.change('INSERT INTO document_parts VALUES (?, ?, ?)', number, position, part)
    })
  }

  /** Oldest first. */
  list({ service, address }: Place): { id: string; parts: number; tag: string; bytes: number }[] {
    return this.database
      .rows<[string, number, string, number]>(
        `SELECT id, parts, tag, length(body) FROM documents WHERE ${AT_PLACE} ORDER BY number`,
        service,
        address,
      )
      .map(([id, parts, tag, bytes]) => ({ id, parts, tag, bytes }))
  }

  bodyLength({ service, address }: Place, id: string): number | undefined {
    const query = `SELECT length(body) FROM documents WHERE ${ONE}`
    return this.database.rows<[number]>(query, service, address, id)[0]?.[0]
  }

  body({ service, address }: Place, id: string): Uint8Array | undefined {
    return this.database.blob(`SELECT body FROM documents WHERE ${ONE}`, service, address, id)
  }

  part({ service, address }: Place, id: string, position: number): Uint8Array | undefined {
    const query = `SELECT bytes FROM documents JOIN document_parts ON document = number WHERE ${ONE} AND position = ?`
    return this.database.blob(query, service, address, id, position)
  }

  remove({ service, address }: Place, id: string): void {
    this.database.change(`DELETE FROM documents WHERE ${ONE}`, service, address, id)
  }

  destroy({ service, address }: Place): void {
    this.database.change(`DELETE FROM collections WHERE ${AT_PLACE}`, service, address)
  }
}

import { CipherloomError } from '../runtime/errors.js'
import { idOf } from '../runtime/web-crypto.js'
import type { Description } from './compute/tasks.js'
import type { WorkerPool } from './compute/worker-pool.js'

export interface Listing extends Description {
  /** The manifest's id. A client that holds another was made for another build of the service. */
  readonly version: string
}

/** The services of one server. */
export class Catalog {
  private constructor(readonly services: ReadonlyMap<string, Listing>) {}

  static async load(names: Iterable<string>, pool: WorkerPool): Promise<Catalog> {
    const services = new Map<string, Listing>()
    for (const name of names) {
      const description = await pool.describe(name)
      services.set(name, { ...description, version: await idOf(description.manifest) })
    }
    return new Catalog(services)
  }

  get(service: string): Listing {
    const listing = this.services.get(service)
    if (listing) return listing
    const names = [...this.services.keys()].join(', ')
    throw new CipherloomError('NOT_FOUND', `There is no such service. This server has: ${names}.`)
  }
}

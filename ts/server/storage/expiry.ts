import type { ServerLimits } from '../limits.js'
import type { Database } from './database.js'

const LONGEST_PAUSE_MS = 60_000
const SHORTEST_PAUSE_MS = 20
/** A transaction removes this many owners, so that other writes get their turns. */
const REMOVED_AT_ONCE = 16

/** Notes when each owner was last used, and removes those that have gone unused for too long. */
export class Expiry {
  readonly #database: Database
  readonly #limits: ServerLimits
  /** Kept here until the next sweep, so that a read costs no write. */
  readonly #uses = new Map<string, number>()
  #timer: NodeJS.Timeout | undefined

  constructor(database: Database, limits: ServerLimits) {
    this.#database = database
    this.#limits = limits
  }

  /** The first sweep comes after one pause. */
  start(onError: (error: unknown) => void): void {
    const { sessionIdleMs, dataIdleMs } = this.#limits
    const pause = Math.min(sessionIdleMs / 2, dataIdleMs / 2, LONGEST_PAUSE_MS)
    const tick = async (): Promise<void> => {
      await this.sweep().catch((error) => this.#timer && onError(error))
      this.#timer?.refresh()
    }
    this.#timer = setTimeout(tick, Math.max(pause, SHORTEST_PAUSE_MS)).unref()
  }

  touch(name: string): void {
    this.#uses.set(name, Date.now())
  }

  async recordUses(): Promise<void> {
    const uses = [...this.#uses]
    if (uses.length === 0) return
    await this.#database.transaction('sessions', async (query) => {
      const update = 'UPDATE cipherloom_owners SET used = ? WHERE name = ? AND used < ?'
      for (const [name, time] of uses) await query(update, time, name, time)
    })
    for (const [name, time] of uses) if (this.#uses.get(name) === time) this.#uses.delete(name)
  }

  async sweep(now = Date.now()): Promise<void> {
    await this.recordUses()
    const isOld = "used < CASE WHEN kind = 'session' THEN CAST(? AS BIGINT) ELSE ? END"
    const cutoffs = [now - this.#limits.sessionIdleMs, now - this.#limits.dataIdleMs]
    const some = `SELECT name FROM cipherloom_owners WHERE ${isOld} LIMIT ${REMOVED_AT_ONCE}`
    while ((await this.#database.query(some, ...cutoffs)).length > 0) {
      await this.#database.transaction('sessions', (query) =>
        // The second test sees a write that another server made meanwhile.
        query(
          `DELETE FROM cipherloom_owners WHERE name IN (${some}) AND ${isOld}`,
          ...cutoffs,
          ...cutoffs,
        ),
      )
    }
  }

  stop(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
  }
}

// One party's part in one study. It lives in the worker, which holds the lock until it ends.
import { CipherloomError } from 'cipherloom'
import { join, type Participant, type SheetOptions, type Status } from 'cipherloom/statistics'
import type { Invitation } from '../address.js'
import { writeBackup } from '../storage/backup.js'
import { deleteSeat, findSeat, loadState, type Seat, saveSeat } from '../storage/database.js'

export type News =
  | { readonly kind: 'locked' | 'offline' }
  | { readonly kind: 'status'; readonly status: Status }
  | { readonly kind: 'failed'; readonly message: string }

export interface Opened {
  readonly seat: Seat
  /** There is a state only after a click that agreed to take part. */
  readonly hasJoined: boolean
  readonly backup: 'none' | 'restored' | 'ignored'
}

const RETRY_MS = 3000

/** A worker doesn't take its referrer policy from the page. */
export const quietFetch: typeof fetch = (resource, options) =>
  fetch(resource, { ...options, referrerPolicy: 'no-referrer' })

export class Session {
  readonly #tell: (news: News) => void
  #seat: Seat
  #participant: Participant | undefined
  #joining: Promise<Participant> | undefined
  #following = new AbortController()
  #isForgotten = false

  private constructor(seat: Seat, tell: (news: News) => void) {
    this.#seat = seat
    this.#tell = tell
  }

  /** Sends nothing. A study that this browser knows opens without its server. */
  static async open(
    invitation: Invitation,
    backup: Uint8Array | undefined,
    tell: (news: News) => void,
  ): Promise<[Session, Opened]> {
    const unlock = await lock(invitation.key, () => tell({ kind: 'locked' }))
    try {
      const [known, state] = await Promise.all([
        findSeat(invitation.key),
        loadState(invitation.key),
      ])
      // An older state forgets what was signed, so the one that is here always wins.
      const restored = state ? undefined : backup
      const seat = known && !restored ? known : await admit(invitation, restored)
      const outcome = restored ? 'restored' : backup ? 'ignored' : 'none'
      return [
        new Session(seat, tell),
        { seat, hasJoined: Boolean(state ?? restored), backup: outcome },
      ]
    } catch (error) {
      unlock()
      throw error
    }
  }

  /** Does this party's part of each round, from now until the results are there. */
  follow(): void {
    this.#following.abort()
    this.#following = new AbortController()
    const { signal } = this.#following
    this.#follow(signal).catch((error: Error) => {
      if (!signal.aborted) this.#tell({ kind: 'failed', message: error.message })
    })
  }

  async submit(sheet: Uint8Array, options: SheetOptions): Promise<void> {
    await (await this.#join()).submit(sheet, options)
    this.follow()
  }

  async closeEarly(): Promise<void> {
    await (await this.#join()).closeEarly()
    this.follow()
  }

  async backup(): Promise<string> {
    const state = await loadState(this.#seat.key)
    if (!state) throw new Error('There is no key to back up until you take part.')
    return writeBackup({ invitation: this.#seat.invitation, state })
  }

  async forget(): Promise<void> {
    this.#isForgotten = true
    this.#following.abort()
    await deleteSeat(this.#seat.key)
  }

  async #follow(signal: AbortSignal): Promise<void> {
    const onOffline = () => this.#tell({ kind: 'offline' })
    while (!this.#participant) {
      await this.#join().catch(async (error) => {
        if (!(error instanceof CipherloomError && error.isTemporary)) throw error
        onOffline()
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
      })
      signal.throwIfAborted()
    }
    const onStatus = (status: Status) => {
      this.#seat = { ...this.#seat, status }
      // This copy is only for display, so failing to save it stops nothing.
      const tell = () => this.#tell({ kind: 'status', status })
      this.#save().then(tell, tell)
    }
    await this.#participant.waitForResults({ signal, onStatus, onOffline })
  }

  /** There is only ever one participant, since two would overwrite each other's state. */
  async #join(): Promise<Participant> {
    const { key, invitation } = this.#seat
    const store = { load: () => loadState(key), save: (state: Uint8Array) => this.#save(state) }
    this.#joining ??= join(invitation, { store, fetch: quietFetch }).catch((error) => {
      this.#joining = undefined
      throw error
    })
    this.#participant = await this.#joining
    return this.#participant
  }

  async #save(state?: Uint8Array): Promise<void> {
    if (this.#isForgotten) throw new Error('This study was forgotten.')
    await saveSeat(this.#seat, state)
  }
}

/** Stores an invitation, with the state from a backup, once the library has accepted both. */
async function admit({ link, server, key }: Invitation, state?: Uint8Array): Promise<Seat> {
  const save = () => Promise.reject(new Error('Opening an invitation saves no state.'))
  const store = { load: () => state, save }
  const { study, index } = await join(link, { store, fetch: quietFetch })
  const seat = { key, invitation: link, server, study, index, addedAt: Date.now() }
  await saveSeat(seat, state)
  return seat
}

/** Waits until no other tab has this seat, and gives the function that lets it go. */
function lock(key: string, onWait: () => void): Promise<() => void> {
  const name = `cipherloom-study-${key}`
  return new Promise((resolve, reject) => {
    const hold = () => new Promise<void>((unlock) => resolve(unlock))
    const holdOrWait = (granted: Lock | null) => {
      if (granted) return hold()
      onWait()
      return navigator.locks.request(name, hold)
    }
    navigator.locks.request(name, { ifAvailable: true }, holdOrWait).catch(reject)
  })
}

// This browser's studies. States have a table of their own, so that a list loads no keys.
import type { Status, Study } from 'cipherloom/statistics'

/** One party's place in one study. */
export interface Seat {
  readonly key: string
  readonly invitation: string
  readonly server: string
  readonly study: Study
  readonly index: number
  readonly addedAt: number
  /** The last one seen. With it, the results outlive the server. */
  readonly status?: Status
}

const NAME = 'cipherloom-studies'
/** It covers the shape of a seat too. Raising it needs an upgrade that converts the old records. */
const VERSION = 1
const [SEATS, STATES] = ['seats', 'states']

let opened: Promise<IDBDatabase> | undefined

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(NAME, VERSION)
    request.onupgradeneeded = () => {
      request.result.createObjectStore(SEATS, { keyPath: 'key' })
      request.result.createObjectStore(STATES)
    }
    request.onsuccess = () => {
      // Otherwise this tab would keep a newer page from upgrading the database, and so from opening.
      request.result.onversionchange = () => {
        request.result.close()
        opened = undefined
      }
      resolve(request.result)
    }
    request.onerror = () => reject(storageError(request.error))
  })
}

function storageError(cause: DOMException | null): Error {
  if (cause?.name === 'VersionError')
    return new Error("This browser's studies need a newer study page. Reload this one.")
  return new Error(
    `The browser could not use its storage (${cause?.name ?? 'aborted'}). Allow site data, or free some space.`,
  )
}

/** Settles only once the change is on disk: a party must never forget what it has signed. */
async function transact<T>(
  mode: IDBTransactionMode,
  act: (seats: IDBObjectStore, states: IDBObjectStore) => IDBRequest<T>,
): Promise<T> {
  opened ??= open()
  const transaction = (await opened).transaction([SEATS, STATES], mode, { durability: 'strict' })
  const request = act(transaction.objectStore(SEATS), transaction.objectStore(STATES))
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result)
    transaction.onabort = () => reject(storageError(transaction.error))
  })
}

export function listSeats(): Promise<Seat[]> {
  return transact('readonly', (seats) => seats.getAll())
}

export function findSeat(key: string): Promise<Seat | undefined> {
  return transact('readonly', (seats) => seats.get(key))
}

export function loadState(key: string): Promise<Uint8Array | undefined> {
  return transact('readonly', (_, states) => states.get(key))
}

/** Without a state, the saved one stays. */
export async function saveSeat(seat: Seat, state?: Uint8Array): Promise<void> {
  await transact('readwrite', (seats, states) => {
    if (state) states.put(state, seat.key)
    return seats.put(seat)
  })
}

export async function deleteSeat(key: string): Promise<void> {
  await transact('readwrite', (seats, states) => {
    states.delete(key)
    return seats.delete(key)
  })
}

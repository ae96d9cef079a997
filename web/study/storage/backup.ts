// A backup file holds all that another browser needs to take a party's place.
import { fromBase64, toBase64 } from '../../shared/base64.js'

export interface Backup {
  readonly invitation: string
  /** The library checks these bytes, and that they belong to the invitation. */
  readonly state: Uint8Array
}

const FORMAT = 'cipherloom study backup'
const VERSION = 1
const MOST_BYTES = 256 * 2 ** 20
const DAMAGED = 'This file is not the backup of a study, or it is damaged.'

export function writeBackup({ invitation, state }: Backup): string {
  const head = { format: FORMAT, version: VERSION, savedAt: new Date().toISOString() }
  return JSON.stringify({ ...head, invitation, state: toBase64(state) })
}

export async function readBackup(file: Blob): Promise<Backup> {
  if (file.size > MOST_BYTES) throw new Error(DAMAGED)
  const text = await file.text()
  const { format, version, invitation, state } = unlessDamaged(() => JSON.parse(text) ?? {})
  // A later version may have other fields, so this comes before them.
  if (format === FORMAT && version > VERSION)
    throw new Error('This backup needs a newer study page.')
  if (format !== FORMAT || version !== VERSION || typeof invitation !== 'string' || !state)
    throw new Error(DAMAGED)
  return { invitation, state: unlessDamaged(() => fromBase64(state)) }
}

function unlessDamaged<T>(read: () => T): T {
  try {
    return read()
  } catch {
    throw new Error(DAMAGED)
  }
}

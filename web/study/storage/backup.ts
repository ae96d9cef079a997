// A backup file holds all that another browser needs to take a party's place.

export interface Backup {
  readonly invitation: string
  /** The library checks these bytes, and that they belong to the invitation. */
  readonly state: Uint8Array
}

const FORMAT = 'cipherloom study backup'
const VERSION = 1
const MOST_BYTES = 256 * 2 ** 20

export function writeBackup({ invitation, state }: Backup): string {
  const encoded = btoa(Array.from(state, (byte) => String.fromCharCode(byte)).join(''))
  const savedAt = new Date().toISOString()
  return JSON.stringify({ format: FORMAT, version: VERSION, savedAt, invitation, state: encoded })
}

export async function readBackup(file: Blob): Promise<Backup> {
  const fields = file.size <= MOST_BYTES ? parse(await file.text()) : undefined
  if (!fields) throw new Error('This file is not the backup of a study, or it is damaged.')
  if (fields.version !== VERSION) throw new Error('This backup needs a newer study page.')
  return { invitation: fields.invitation, state: fields.state }
}

function parse(text: string): (Backup & { version: unknown }) | undefined {
  try {
    const { format, version, invitation, state } = JSON.parse(text)
    if (format !== FORMAT || typeof invitation !== 'string' || !state) return undefined
    return { version, invitation, state: Uint8Array.from(atob(state), (c) => c.charCodeAt(0)) }
  } catch {
    return undefined
  }
}

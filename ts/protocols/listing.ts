import { damaged, textOf } from '../runtime/bytes.js'

/** The list in a server's JSON answer about what a mailbox, a collection or a study holds. */
export function readListing<Entry>(
  bytes: Uint8Array,
  holder: string,
  field: string,
  isValid: (entry: Entry) => boolean,
): Entry[] {
  try {
    const entries: Entry[] = JSON.parse(textOf(bytes))[field]
    if (entries.every(isValid)) return entries
  } catch {}
  throw damaged(`${holder}'s list`, `it is not a list of ${field}`)
}

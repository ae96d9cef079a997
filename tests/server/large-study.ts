import { writeRecord } from '../../dist/protocols/statistics/board/record.js'
import { PUBLIC_KEY_BYTES } from '../../dist/protocols/statistics/board/web-crypto.js'
import { loadCore } from '../../dist/runtime/load-core.js'

/** Stores something long that anyone may download, and gives its id. */
export async function createLargeStudy(url: string, bytes: number): Promise<string> {
  const key = new Uint8Array(PUBLIC_KEY_BYTES)
  const record = writeRecord(await loadCore(), {
    invitationKeys: [key, key],
    definition: new Uint8Array(bytes),
  })
  const headers = { 'content-type': 'application/octet-stream' }
  const response = await fetch(`${url}/studies`, {
    method: 'POST',
    headers,
    body: new Uint8Array(record),
  })
  return ((await response.json()) as { id: string }).id
}

import { once } from 'node:events'
import { type IncomingMessage, request } from 'node:http'
import { text } from 'node:stream/consumers'

export const BINARY = { 'content-type': 'application/octet-stream' }

export function post(url: string, body: Uint8Array | string): Promise<Response> {
  return fetch(url, { method: 'POST', headers: BINARY, body: body as BodyInit })
}

/** Uploads keys and gives the session's URL. */
export async function openSession(service: string, keys: Uint8Array | string): Promise<string> {
  const response = await post(`${service}/sessions`, keys)
  if (response.status !== 201) throw new Error(await response.text())
  return `${service}/sessions/${(await response.json()).session}`
}

export async function refusalOf(answer: Response | Promise<Response>) {
  const response = await answer
  return { status: response.status, ...(await response.json()).error }
}

/**
 * Sends only the headers of a POST, and returns once the server has begun to handle it. Without a
 * length the body is chunked.
 */
export async function beginUpload(url: string, length?: number) {
  const size = length === undefined ? {} : { 'content-length': length }
  const headers = { ...BINARY, ...size, expect: '100-continue' }
  const upload = request(url, { method: 'POST', headers, agent: false })
  upload.on('error', () => {})
  const answer = new Promise<IncomingMessage>((resolve) => upload.once('response', resolve)).then(
    async (message) =>
      new Response(await text(message), {
        status: message.statusCode,
        headers: message.headers as Record<string, string>,
      }),
  )
  await once(upload, 'continue')
  return { upload, answer }
}

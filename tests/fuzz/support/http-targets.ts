// Real HTTP traffic, recorded once and then replayed with one forgery, to either side.
import { CipherloomError } from 'cipherloom'
import fc from 'fast-check'
import { BINARY } from '../../server/http.js'
import type { Target } from './campaign.js'
import { restartRandomness } from './randomness.js'

export interface Exchange {
  readonly url: string
  readonly init: RequestInit
  readonly status: number
  readonly headers: [string, string][]
  readonly body: Uint8Array
}
type Send = (url: string, init: RequestInit) => Promise<Response>

/** The client's randomness restarts at each answer, so in a replay it asks the same again. */
export async function record(
  name: string,
  reach: typeof fetch,
  visit: (fetcher: typeof fetch) => unknown,
) {
  const tape: Exchange[] = []
  restartRandomness(name)
  await visit(async (url, init) => {
    const response = await reach(url, init)
    const body = new Uint8Array(await response.clone().arrayBuffer())
    const { status, headers } = response
    tape.push({
      url: String(url),
      init: { ...init, signal: null },
      status,
      headers: [...headers],
      body,
    })
    restartRandomness(`${name} ${tape.length}`)
    return response
  })
  return tape
}

async function expectOk(answer: Promise<Response>): Promise<void> {
  const response = await answer
  const text = await response.text()
  if (response.ok) return
  const { code, message } = JSON.parse(text).error
  throw new CipherloomError(code, message)
}

/** Sends one of the uploads again, forged. */
export function requestTarget(name: string, tape: Exchange[], send: Send): Target {
  return {
    name: `${name} uploads`,
    cases: 10,
    async run({ forge }) {
      for (const { url, init } of tape.filter(({ init }) => init.body)) {
        const body = forge(init.body as Uint8Array)
        if (Buffer.compare(body, init.body as Uint8Array) !== 0)
          await expectOk(send(url, { ...init, body }))
      }
    },
  }
}

const JSON_ERROR = '{"error":{"code":"SESSION_EXPIRED","message":"Upload the keys again."}}'

/** Forges an answer's body or its headers, or puts a forged error in its place. */
export function responseTarget(
  name: string,
  tape: Exchange[],
  visit: (options: object) => unknown,
): Target {
  return {
    name: `${name} answers`,
    cases: 10,
    run({ forge }) {
      const text = (original: string) =>
        Buffer.from(forge(Buffer.from(original))).toString('latin1')
      let next = 0
      const fetch = async () => {
        if (next === tape.length) return new Response(null, { status: 404 })
        const { status, headers, body } = tape[next++]
        restartRandomness(`${name} ${next}`)
        const error = text(JSON_ERROR)
        if (error !== JSON_ERROR)
          return new Response(error, { status: [400, 404, 429, 500, 503][error.length % 5] })
        const values = text(headers.map(([, value]) => value).join('\n')).split('\n')
        const forged = headers.map(([key], at) => [key, (values[at] ?? '').replace(/[\0\r]/g, '')])
        return new Response(body.length ? forge(body) : null, { status, headers: forged })
      }
      restartRandomness(name)
      return visit({ fetch, retries: 0 })
    },
  }
}

const HEADERS = [
  'authorization',
  'content-length',
  'content-type',
  'mailbox-token',
  'collection-token',
  'origin',
  'x-forwarded-for',
  'if-none-match',
  'service-version',
]

/** Any route of the OpenAPI description, with odd or real ids, tokens and bodies. */
export function oddRequestTarget(
  paths: Record<string, object>,
  tape: Exchange[],
  send: Send,
): Target {
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => [method.toUpperCase(), path]),
  )
  const odd = fc.oneof(
    fc.constantFrom(
      '%00',
      '%',
      '%2f',
      '%ff',
      '__proto__',
      ',,,',
      '-1',
      '1e99',
      '9'.repeat(30),
      'a'.repeat(5000),
    ),
    fc.string({ unit: 'binary' }).map(encodeURIComponent),
  )
  const request = fc.record({
    route: fc.constantFrom(...routes),
    like: fc.constantFrom(...tape),
    words: fc.array(fc.option(odd, { freq: 2 }), { minLength: 6, maxLength: 6 }),
    body: fc.option(fc.uint8Array(), { freq: 8 }),
    headers: fc.dictionary(
      fc.constantFrom(...HEADERS),
      fc.oneof(fc.string(), fc.integer().map(String), fc.constant('1.5')),
      { maxKeys: 2 },
    ),
  })
  return {
    name: 'odd requests',
    cases: 500,
    async run({ draw }) {
      const { route, like, words, body, headers } = draw(request) ?? {}
      if (!route) return
      const [method, path] = route
      const { origin, pathname } = new URL(like.url)
      const real = pathname.split('/')
      const filled = path.split('/').map((part, at) => {
        if (part === '{service}') return real[at]
        return part.startsWith('{') ? (words[at] ?? real[at] ?? 'x') : part
      })
      const init = {
        method,
        headers: { ...BINARY, ...like.init.headers, ...headers },
        body: method === 'POST' ? (body ?? like.init.body) : null,
      }
      const response = await send(`${origin}${filled.join('/')}?after=${words[0] ?? 0}`, init)
      await response.arrayBuffer()
      if (!response.ok) throw new CipherloomError('INVALID_ARGUMENT', `Status ${response.status}.`)
    },
  }
}

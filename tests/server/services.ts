// Small real services, each with a question whose answer is known.
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as inference from 'cipherloom/inference'
import * as lookup from 'cipherloom/lookup'
import * as program from 'cipherloom/program'
import * as search from 'cipherloom/search'
import { createServer, type ServerOptions } from 'cipherloom/server'
import * as spam from 'cipherloom/spam'
import { onTestFinished } from 'vitest'
import { smallRelu } from './small-model.js'

export const compileTimes = (factor: number) =>
  program.compile({ x: program.integer(-100, 100) }, ({ x }) => x.multiply(factor))
export const filter = spam.train([
  { text: 'cheap pills offer', label: 'spam' },
  { text: 'cheap watches offer', label: 'spam' },
  { text: 'meeting notes today', label: 'ham' },
  { text: 'lunch notes today', label: 'ham' },
])
export const services = {
  triple: await compileTimes(3),
  people: await lookup.compile([{ id: 'a', name: 'Ada' }], { key: 'id' }),
  inbox: await spam.compile(filter),
  notes: await search.compile(),
  relu: await inference.compile(smallRelu, { range: [-1, 1], interactive: true }),
}

export function temporaryFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'cipherloom-server-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

export async function serve(options: ServerOptions = {}, port = 0) {
  const server = await createServer({ services, workers: 1, ...options })
  onTestFinished(() => server.close({ graceMs: 0 }))
  const url = await server.listen(port)
  return { server, url, port: Number(new URL(url).port) }
}

/** A `fetch` option that notes each request. */
export function recorder() {
  const seen: { url: string; init: RequestInit }[] = []
  const recording: typeof fetch = (url, init = {}) => {
    seen.push({ url: String(url), init })
    return fetch(url, init)
  }
  return {
    seen,
    fetch: recording,
    uploads: () => seen.filter(({ url }) => url.endsWith('/sessions')).length,
  }
}

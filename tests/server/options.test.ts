import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { compile } from 'cipherloom/inference'
import { createServer, type ServerOptions } from 'cipherloom/server'
import { describe, expect, it, onTestFinished } from 'vitest'
import { smallModel } from './small-model.js'

const net = await compile(smallModel, { range: [-1, 1] })

async function start(options: Partial<ServerOptions> = {}) {
  const server = await createServer({ services: { net }, ...options })
  onTestFinished(() => server.close())
  return server
}

describe('createServer', () => {
  it.each<[object, string]>([
    [{ services: { studies: new Uint8Array() } }, 'another name'],
    [{ data: '' }, 'data must name a folder'],
    [{ service: {} }, 'no option "service"'],
    [{ services: [net] }, 'Name each service'],
    [{ services: { 'a/b': net } }, '"a/b" cannot be'],
    [{ services: { '..': net } }, '".." cannot be'],
    [{ services: { '': net } }, '"" cannot be'],
    [{ services: { net: Promise.resolve(net) } }, 'awaited'],
    [{ services: new Map([['net', net]]) }, 'services must be a plain object, not a Map'],
    [{ tokens: new Map([['net', 'x'.repeat(16)]]) }, 'tokens must be a plain object, not a Map'],
    [{ tokens: Promise.resolve({ net: 'x'.repeat(16) }) }, 'await missing'],
    [{ workers: 0 }, 'workers must be'],
    [{ static: 'no such folder' }, 'no such folder'],
    [{ cors: ['example.com'] }, 'not an origin'],
    [{ cors: ['https://example.com/page'] }, 'not an origin'],
    [{ limits: { queue: 1 } }, 'queueLength'],
    [{ limits: { storedKeyBytes: Number.NaN } }, 'limits.storedKeyBytes'],
  ])('refuses bad options, case %#', async (options, advice) => {
    await expect(start(options)).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining(advice),
    })
  })

  it('names a service whose file is damaged', async () => {
    await expect(
      start({ services: { net, cut: net.toBytes().slice(0, -9) } }),
    ).rejects.toMatchObject({
      code: 'DAMAGED_DATA',
      message: expect.stringContaining('service cut'),
    })
  })

  it("leaves the process's Request and Response alone", async () => {
    const before = [Request, Response]
    await start()
    expect([Request, Response]).toEqual(before)
  })
})

describe('listen', () => {
  it('binds loopback, reports a busy port, and frees its own on close', async () => {
    const [first, second] = [await start(), await start()]
    const url = new URL(await first.listen(0))
    expect(url.hostname).toBe('127.0.0.1')
    await expect(second.listen(Number(url.port))).rejects.toThrow('in use')
    await first.close()
    expect(await second.listen(Number(url.port))).toBe(url.origin)
    await expect(first.listen(0)).rejects.toMatchObject({ code: 'CLOSED' })
  })

  it('refuses a bad port, an empty host and a second call', async () => {
    const server = await start()
    await expect(server.listen(65536)).rejects.toThrow('port')
    await expect(server.listen(0, '')).rejects.toThrow('host')
    await server.listen(0)
    await expect(server.listen(0)).rejects.toThrow('already')
  })
})

it('serves the visible files of a static folder, and nothing beside it', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'cipherloom-static-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  mkdirSync(join(folder, 'pages'))
  for (const file of ['pages/index.html', 'pages/net', 'pages/.env', 'outside.txt']) {
    writeFileSync(join(folder, file), `text of ${file}`)
  }
  const url = await (await start({ static: join(folder, 'pages') })).listen(0)
  expect(await (await fetch(url)).text()).toBe('text of pages/index.html')
  expect(await (await fetch(`${url}/net`)).json()).toEqual(net.plan)
  for (const path of ['.env', '%2eenv', '..%2foutside.txt', '%2e%2e%5coutside.txt']) {
    expect((await fetch(`${url}/${path}`)).status, path).toBe(404)
  }
})

it('allows only the listed origins, also on errors', async () => {
  const closed = await (await start()).listen(0)
  const open = await (await start({ cors: ['https://app.example/'] })).listen(0)
  const allowed = async (url: string, origin: string, method = 'GET') =>
    (await fetch(url, { method, headers: { origin } })).headers.get('access-control-allow-origin')
  const app = 'https://app.example'
  expect(await allowed(`${closed}/net`, app)).toBeNull()
  expect(await allowed(`${open}/net`, 'https://other.example')).toBeNull()
  expect(await allowed(`${open}/net`, app)).toBe(app)
  expect(await allowed(`${open}/net/sessions`, app, 'OPTIONS')).toBe(app)
  expect(await allowed(`${open}/nothing`, app)).toBe(app)
})

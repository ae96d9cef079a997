import { cpSync, readFileSync, rmSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from '@playwright/test'
import { compile } from 'cipherloom/inference'
import { createServer } from 'cipherloom/server'
import { build, createServer as createDevServer, preview } from 'vite'
import { smallModel } from '../server/small-model.js'
import { chromiumPath, NO_CHROMIUM } from '../web/chromium.js'
import { installPacked } from './install.js'

test.skip(!chromiumPath, NO_CHROMIUM)

const STRICT = "script-src 'self' 'wasm-unsafe-eval'"
const LOOPBACK = { host: '127.0.0.1', port: 0 }
let root: string
let servers: { close(): Promise<void> }[] = []

test.beforeAll(async () => {
  root = await installPacked()
  cpSync(resolve('tests/package/app'), root, { recursive: true })
  // Source maps change no code; they tell which modules went into which file.
  await build({ root, logLevel: 'warn', build: { sourcemap: 'hidden' } })
})

test.afterEach(async () => {
  await Promise.all(servers.map((server) => server.close()))
  servers = []
})

test.afterAll(() => root && rmSync(root, { recursive: true }))

async function serveBuild(policy: string): Promise<string> {
  const headers = { 'content-security-policy': policy }
  const server = await preview({ root, preview: { ...LOOPBACK, headers } })
  servers.push(server)
  return String(server.resolvedUrls?.local[0])
}

for (const job of ['sum', 'worker']) {
  test(`2 + 3 = 5 in a Vite build under a strict policy: ${job}`, async ({ page }) => {
    await page.goto(`${await serveBuild(STRICT)}#${job}`)
    await expect(page.locator('output')).toHaveText('5')
  })
}

test("2 + 3 = 5 under Vite's development server", async ({ page }) => {
  const server = await createDevServer({ root, logLevel: 'warn', server: LOOPBACK })
  servers.push(await server.listen())
  await page.goto(`${server.resolvedUrls?.local[0]}#sum`)
  await expect(page.locator('output')).toHaveText('5')
})

test('a policy that forbids WebAssembly gets an error naming the source', async ({ page }) => {
  await page.goto(`${await serveBuild("script-src 'self'")}#sum`)
  await expect(page.locator('output')).toHaveText(/^UNSUPPORTED_PLATFORM: .*wasm-unsafe-eval/)
})

test('a client works across origins, and loads no server or compiler code', async ({ page }) => {
  const pages = await serveBuild(STRICT)
  const net = await compile(smallModel, { range: [-1, 1] })
  const server = await createServer({ services: { net }, cors: [pages] })
  servers.push(server)
  const input = [0.25, -1, 0.5, 0]
  const query = { service: `${await server.listen(0)}/net`, input: JSON.stringify(input) }
  const scripts: string[] = []
  page.on('request', (request) => {
    if (request.url().endsWith('.js')) scripts.push(new URL(request.url()).pathname)
  })
  await page.goto(`${pages}?${new URLSearchParams(query)}#client`)
  await expect(page.locator('output')).toHaveText(JSON.stringify(net.runInClear(input)))

  const modules: string[] = scripts
    .flatMap((path) => JSON.parse(readFileSync(join(root, 'dist', `${path}.map`), 'utf8')).sources)
    .flatMap((source) => source.split('node_modules/').slice(1).slice(-1))
  expect(modules).toContain('cipherloom/dist/runtime/transport.js')
  const allowed =
    /^cipherloom\/dist\/(index\.js|runtime\/|analysis\/|schemes\/|protocols\/inference\/)/
  expect(modules.filter((module) => !allowed.test(module))).toEqual([])
})
